#!/usr/bin/env bash
# The four commands against the practice network, in the new folder $1.
set -euo pipefail
mkdir "$1"
cd "$1"
export CORPUS_DB=corpus.db CORPUS_CACHE=cache

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

corpus init > /dev/null
scrapy practice > practice.log &
practice=$!
trap 'kill "$practice" 2> /dev/null' EXIT
until directory=$(sed -n 's/^Directory: //p' practice.log) && [ -n "$directory" ]; do
    kill -0 "$practice"
    sleep 0.2
done

show scrapy crawl forumfree -a "directory=$directory" -s DOWNLOAD_DELAY=0 -L WARNING
show corpus tag-topics
show corpus export --split out-domain
show profile eval

cat << END

The practice network's people and text are invented, so these scores mean nothing.
The database and the export are in $1. For a real forum, in a folder of your own:

    source "$(dirname "$(command -v corpus)")/activate"
    export CORPUS_CONTACT=you@your-university.example
    corpus init
    scrapy probe NAME.forumfree.it
    scrapy crawl forumfree -a forums=NAME.forumfree.it
END
