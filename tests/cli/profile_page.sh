# The page of heddle profile draws itself in a browser, shows hostile text as text, and takes a million launches.
# suite: full
command -v chromium >/dev/null || skip "chromium is missing; scripts/setup --browser installs it"

open_page() {
    succeeds timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
        --user-data-dir="$PWD/browser" --enable-logging=stderr --dump-dom "file://$PWD/page.html#$1"
    prints 'CONSOLE' 0
    prints '<title>Heddle profile</title>'
    prints '<b id' 0
}

heddle-cc "$HEDDLE_SOURCE/tests/data/profile/features.cu" -o features
succeeds heddle profile --html page.html features -- many
prints '^contended +1000001 '
(($(stat -c %s page.html) < 2000000))
open_page either_space
prints '>32-way bank conflict: 32 passes<'
prints '<code>constants&lt;Box&lt;Box&lt;int&gt;'
prints 'Short spans are merged; --trace keeps them all\. *</p>'
open_page contended
prints '// &lt;/script&gt;&lt;script&gt;document.title'

succeeds heddle profile --timeline-only --html page.html features
open_page contended
