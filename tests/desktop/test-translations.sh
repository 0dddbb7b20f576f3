#!/bin/bash
# Every message in the source is in the template, and translated into every language.
set -uo pipefail
here=$(dirname "$(readlink -f "$0")")
root=$here/../..
# shellcheck source=tests/desktop/tap.sh
source "$here/tap.sh"

gather_messages() (
    cd "$root" || return
    find src ui resources data -name '*.[ch]' -o -name '*.ui' -o -name '*.lesson' \
        -o -name '*.desktop.in' -o -name '*.gschema.xml' |
        GETTEXTDATADIRS=po xgettext --files-from=- --from-code=UTF-8 --output="$scratch/found.pot" \
            --keyword={_,N_,'C_:1c,2','NC_:1c,2'}
)

check gathering gather_messages
check template msgcmp --use-untranslated --no-fuzzy-matching "$root/po/graphveil.pot" found.pot
while read -r language; do
    check "$language-is-complete" msgcmp --no-fuzzy-matching "$root/po/$language.po" \
        "$root/po/graphveil.pot"
    check "$language-keeps-the-formats" msgfmt --check --output-file=/dev/null "$root/po/$language.po"
done < <(grep -v '^#' "$root/po/LINGUAS")
