#!/usr/bin/env bash
# Remakes the README's pictures: plays the lab in kitty with scripted key presses, and films it.
# On Debian it needs: xvfb kitty xdotool ffmpeg fonts-dejavu-core libgl1-mesa-dri
set -euo pipefail
images=$(cd "$(dirname "$0")" && pwd)
cargo build --release --manifest-path "$images/../../Cargo.toml"
feellab=$images/../../target/release/feellab

scratch=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null; wait; rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CONFIG_HOME=$scratch XDG_STATE_HOME=$scratch LC_ALL=C.UTF-8 LIBGL_ALWAYS_SOFTWARE=1

Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp 3>display 2>/dev/null &
started+=($!)
until [ -s display ]; do sleep 0.1; done
DISPLAY=:$(cat display)
export DISPLAY

kitty --config NONE -o font_size=10 -o remember_window_size=no \
  -o initial_window_width=120c -o initial_window_height=32c "$feellab" gaps 2>/dev/null &
started+=($!)
window=$(timeout 30 xdotool search --sync --onlyvisible --class kitty | tail -n 1)
sleep 2
xdotool mousemove 1279 799 windowfocus "$window" key Shift_L

grab=(ffmpeg -loglevel error -nostdin -y -f x11grab -draw_mouse 0 -window_id "$window")
"${grab[@]}" -framerate 25 -i "$DISPLAY" -t 11 -c:v rawvideo film.nut &
filming=$!
sleep 1

# Clear the first gap, and jump too early for the second.
xdotool keydown Right sleep 0.75 keydown space sleep 0.5 keyup space \
  sleep 0.36 keydown space sleep 0.95 keyup space keyup Right sleep 0.5
# Rewind to that jump, and raise the top speed until it lands.
xdotool key less sleep 1.2 key --delay 400 l l l l l sleep 0.6
"${grab[@]}" -i "$DISPLAY" -frames:v 1 "$images/tune-the-past.png"
xdotool key e
wait "$filming"

palette='split[a][b];[a]palettegen=max_colors=64[p];[b][p]paletteuse=dither=none:diff_mode=rectangle'
ffmpeg -loglevel error -nostdin -y -i film.nut -filter_complex "$palette" "$images/lab.gif"
