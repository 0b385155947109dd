#!/bin/sh
# Add the bundle that holds this script to the desktop's menu, for this user only.
set -eu

bundle=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
case $bundle in *[\"\`\$\\%]*)
    echo "Move the bundle to a folder whose path has none of \" \` \$ \\ %." >&2
    exit 2 ;;
esac

mkdir -p "$data/applications"
{
    grep -v -e '^Exec=' -e '^Icon=' "$bundle/forensicspk.desktop"
    printf 'Exec="%s/forensicspk" window %%F\nIcon=%s/forensicspk.png\n' "$bundle" "$bundle"
} >"$data/applications/forensicspk.desktop"
echo "Added $data/applications/forensicspk.desktop"
