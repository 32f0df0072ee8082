/* How an object compiled with -rdc meets the result of the device link.
 *
 * The object holds a relocatable image, and from a constructor calls
 *     void SYMBOL_PREFIX<hash of that image>(void (*register_its_kernels_and_variables)(void **module));
 * The device link's object defines that function for each image that went into it, and lists those hashes,
 * each after the marker, so that a later link can tell that they need no other. */
#pragma once

#define HD_DEVICE_LINK_SYMBOL_PREFIX "__heddle_device_link_"
#define HD_DEVICE_LINK_MARKER "heddle has linked "
