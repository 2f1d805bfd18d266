#!/bin/sh
# Makes docs/demo.png: `muster demo` in a real terminal, on a virtual display. To that it adds
# what the demo has not: an origin with a scripted gh, and a second muster as the machine "box".
# On Debian it needs: kitty xvfb xauth libgl1-mesa-dri imagemagick fonts-jetbrains-mono
set -eu
cd "$(dirname "$0")/../.."
if [ "${1:-}" != on-display ]; then
  exec xvfb-run --auto-servernum --server-args='-screen 0 2400x1600x24' sh internal/demo/screenshot.sh on-display
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch/muster" .
cp internal/demo/screenshot_gh.sh "$scratch/gh"
export PATH="$scratch:$PATH"

cat > "$scratch/kitty.conf" <<'CONF'
font_family JetBrains Mono
font_size 16
disable_ligatures always
remember_window_size no
initial_window_width 152c
initial_window_height 30c
window_padding_width 14
allow_remote_control socket-only
update_check_interval 0
background #14161c
foreground #d8dce6
color1 #f0787f
color2 #8fd089
color3 #ecc373
color4 #78aaf5
color5 #c79af0
color6 #6fcfd8
CONF
LIBGL_ALWAYS_SOFTWARE=1 LC_ALL=C.UTF-8 HOME=$scratch TMPDIR=$scratch kitty --config "$scratch/kitty.conf" --title muster \
  --listen-on "unix:$scratch/kitty" "$scratch/muster" demo --pace 4s 2> "$scratch/log" &
terminal=$!
trap 'kill $terminal; wait; rm -rf "$scratch"' EXIT

remote() { kitty @ --to "unix:$scratch/kitty" "$@" 2>/dev/null; }

await() {
  deadline=$(($(date +%s) + 180))
  until remote get-text | grep -q -- "$1"; do
    if [ "$(date +%s)" -gt "$deadline" ]; then
      remote get-text || cat "$scratch/log"
      echo "the board never showed: $1" >&2
      exit 1
    fi
    sleep 0.2
  done
}

await readme-typos
demo=$(echo "$scratch"/muster-demo-*)
inside() { (cd "$demo/shop" && env -i HOME="$demo" MUSTER_HOME="$demo/.muster" PATH="$PATH" LANG=C.UTF-8 "$@" >/dev/null); }

inside git clone --quiet --bare . "$demo/origin"
inside git remote add origin "$demo/origin"
inside git clone --quiet "$demo/origin" "$demo/box/shop"
mkdir -m 700 "$demo/box/.muster"
cp "$demo/.muster/config.toml" "$demo/box/.muster/"
cat >> "$demo/.muster/config.toml" <<CONF

[machines.box]
via = ["env", "MUSTER_HOME=$demo/box/.muster"]
CONF
inside muster new --machine box --dir "$demo/box/shop" --name profile --worktree "Search is slow on big files. Find out why"
inside muster archive faster-search
inside muster work archive w3
inside muster work add "Order count" --goal "Print how many orders there are." --check "sh test.sh" --workflow oneshot --base origin/main --pr --approve
await 'ready to merge'
inside muster work pr w2

# A board reads its machines as it opens, so a second one takes the picture.
remote launch --type overlay --cwd "$demo/shop" env HOME="$demo" MUSTER_HOME="$demo/.muster" "$scratch/muster" >/dev/null
await box/profile
await '#215'

# Unfold the export in its second revision, and go back to the dialog.
await 'round 2'
remote send-text '/CSV\r\r'
await 'revise-2'
remote send-text ':back\rg'
await 'May I run'
import -window muster "$scratch/shot.png"
await 'round 2' # or the picture came too late
convert "$scratch/shot.png" -strip +dither -colors 255 PNG8:docs/demo.png
