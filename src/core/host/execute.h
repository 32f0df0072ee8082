/* What a command does, on a host device. */
#pragma once

#include "core/queue.h"

/* Blocks until the command is done. A fault goes to the device's context. Markers are the queues' own matter.
 */
void hd_host_execute(HdDevice *device, const HdCommand *command);
