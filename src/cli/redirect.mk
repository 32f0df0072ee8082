# Under `heddle exec`, GNU make reads this before a project's Makefile, which must not notice.
SHELL := $(basename $(lastword $(MAKEFILE_LIST))).sh
MAKEFILE_LIST := $(filter-out $(lastword $(MAKEFILE_LIST)),$(MAKEFILE_LIST))
