# A PTX module becomes an image that runs, and so does the PTX that Heddle itself writes for it.
data=$HEDDLE_SOURCE/tests/data
heddle-cc -I "$HEDDLE_SOURCE/tests/conformance" "$data/module_host.cu" -o host
heddle-cc -fatbin "$data/module.ptx" -o first.image
"$HEDDLE_BUILD/libexec/heddle-compiler" image -o unused.image --ptx-out=again.ptx \
    "--cpu=80:$data/module.ptx" "--gpu=80:$data/module.ptx"
heddle-cc -cubin again.ptx -o again.image

for device in cpu emu; do
    for image in first.image again.image; do
        HEDDLE_DEVICE=$device succeeds timeout 60 ./host "$image"
        prints '^sum 105$' 1
    done
done
