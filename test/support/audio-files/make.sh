#!/usr/bin/env bash
# Makes the files here, with ffmpeg. Each is the same 3 s of sound: a rising tone, with a click at 0.5 s and at 2.5 s.
set -euo pipefail
cd "$(dirname "$0")"

CLICKS='0.6*(between(t,0.5,0.5005)+between(t,2.5,2.5005))'
make() {
  ffmpeg -v error -y -f lavfi -i "aevalsrc='0.1*sin(2*PI*(200+100*t)*t)+$CLICKS|0.1*sin(2*PI*330*t)':s=48000:d=3" \
    -bitexact "$@"
}

make -ar 22050 -ac 1 -sample_fmt s16 sound.flac
make -ar 44100 -c:a libvorbis -q:a 1 vorbis.ogg
make -c:a libopus -b:a 48k opus.ogg
make -c:a libopus -b:a 48k opus.webm
make -ar 44100 -b:a 64k gapless.mp3
make -ar 44100 -b:a 64k -write_xing 0 padded.mp3
# Noise substitution is off, because its random numbers depend on where a decoder has started.
make -b:a 64k -aac_pns 0 gapless.m4a
make -b:a 64k -aac_pns 0 -use_editlist 0 padded.m4a
ffmpeg -v error -y -i gapless.m4a -c copy -movflags +faststart -bitexact index-first.m4a
make -b:a 64k -aac_pns 0 padded.aac
# With a second of silence first, so that its first frames say nothing of its bit rate.
{ head -c 96000 /dev/zero; ffmpeg -v error -i sound.flac -ar 48000 -f s16le -; } |
  ffmpeg -v error -y -f s16le -ar 48000 -ac 1 -i - -bitexact -q:a 4 -write_xing 0 unstated.mp3
# Half a second of noise as plain AAC at 24 kHz, and the same as HE-AAC, which decodes at 48 kHz.
ffmpeg -v error -y -f lavfi -i 'anoisesrc=r=24000:d=0.5:a=0.2:seed=1' -bitexact -b:a 48k -cutoff 12000 low-rate.aac
node add-sbr.js <low-rate.aac >high-efficiency.aac
ffmpeg -v error -y -i high-efficiency.aac -c copy -bitexact high-efficiency.m4a
