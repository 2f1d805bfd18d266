#!/bin/sh
# Makes docs/demo.png: `muster demo` in a real terminal, on a virtual display.
# On Debian it needs: kitty xvfb xauth libgl1-mesa-dri imagemagick fonts-jetbrains-mono
set -eu
cd "$(dirname "$0")/../.."
if [ "${1:-}" != on-display ]; then
  exec xvfb-run --auto-servernum --server-args='-screen 0 2400x1600x24' sh internal/demo/screenshot.sh on-display
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch/muster" .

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
LIBGL_ALWAYS_SOFTWARE=1 LC_ALL=C.UTF-8 HOME=$scratch kitty --config "$scratch/kitty.conf" --title muster \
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

# Unfold the export in its second revision, and go back to the dialog.
await 'round 2'
remote send-text 'gjjj\r'
await 'revise-2'
remote send-text g
await 'May I run'
import -window muster "$scratch/shot.png"
await 'round 2' # or the picture came too late
convert "$scratch/shot.png" -strip +dither -colors 255 PNG8:docs/demo.png
