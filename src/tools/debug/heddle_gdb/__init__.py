"""CUDA threads for gdb, on Heddle's emu device.

engine     reads the fiber scheduler's state
outline    makes device code known before it is compiled
locations  keeps breakpoints to the places that the user means
focus      shows the frames of any thread, running or not
control    runs and steps one thread
stops      stops at findings and failures
commands   `cuda` and `info cuda`
session    joins them
"""
