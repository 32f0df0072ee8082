# suite: full
# CUB and libcu++ call other built-in functions when they are compiled for the newest architecture.
printf '#include <%s>\n' cub/cub.cuh cuda/{annotated_ptr,atomic,barrier,latch,pipeline,semaphore} >all.cu
succeeds heddle-cc -ptx -arch=sm_90 all.cu
