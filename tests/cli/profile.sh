# heddle profile: counters, findings, the trace, limits, comparisons, bad endings and bad input.
data=$HEDDLE_SOURCE/tests/data/profile
heddle-cc "$data/features.cu" -o features
succeeds heddle profile --gpu t4 --json old.json --trace trace.json --html page.html features
prints '^sum 32$'
python3 "$data/checks.py" features old.json trace.json
succeeds cat page.html
prints '<b id' 0

succeeds heddle profile --max contended:atomic_collisions=30 --min constants:launches=3 ./features
fails heddle profile --max atomic_collisions=29 --min absent:occupancy=0.5 ./features
((status == 87))
prints 'contended: atomic_collisions is 30, above the limit of 29'
prints 'occupancy was not measured for absent'

sed 's/"atomic_collisions": 30/"atomic_collisions": 33/' old.json >new.json
succeeds heddle profile --diff --max-growth 10 old.json new.json
prints 'atomic_collisions +30 -> 33 +\+10.0%$' 1
fails heddle profile --diff old.json new.json --max-growth=9
((status == 87))
fails heddle profile --diff old.json page.html
prints "cannot read the profile 'page.html'"

fails heddle profile --json killed.json features -- crash
((status == 137))
grep -q '"atomic_collisions": 30' killed.json
fails heddle profile --timeline-only --trace hung.json features -- hang
prints 'ended by a signal \(Interrupt\)'
grep -q '"name":"hang"' hung.json

# What is refused runs nothing, and spoils no file.
cp old.json kept.json
for flags in '--html absent/page.html' '--html kept.json' '--trace features' '--gpu h1000' '--max bogus=1' \
    '--registers 0' --bogus; do
    fails heddle profile --json kept.json $flags features
    ((status == 2))
    prints '^sum' 0
done
fails heddle profile --json kept.json --trace fresh.json ./absent
cmp old.json kept.json
[[ ! -e fresh.json ]]
fails heddle profile --json /dev/full features
prints "cannot write '/dev/full'"
