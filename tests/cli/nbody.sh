# The N-body example is right, conserves energy, draws a picture, and refuses bad options.
nbody=$HEDDLE_BUILD/examples/nbody

succeeds "$nbody" --verify
prints "589 of 589 velocities match"

succeeds "$nbody" --bodies 700 --steps 40 --output "a picture.png"
prints "step 40 of 40"
prints "%: ok"
[[ $(head -c 4 "a picture.png" | tail -c 3) == PNG ]]

fails "$nbody" --bodies 12x
prints "--bodies needs a whole number"
fails "$nbody" --output no/such/folder.png
prints "cannot write no/such/folder.png"
