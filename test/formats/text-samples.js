// A small file of each text format, with the features that its reader finds hardest.
import { edl, premiereCsv, proTools } from './editors/samples.js';

export const TIMES = '00:00:01.000 --> 00:00:02.000';
export const SAMPLES = {
  vtt: `WEBVTT\n\nNOTE n\n\nid\n${TIMES} line:0\n<v A>a &amp; <i>b</i>\n\n00:03.000 --> 00:04.000\nc\n`,
  srt: '1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>a</i> &lt;\n\n2\n00:00:03,000 --> 00:00:04,000\n2\n',
  reaper: '#,Name,Start,End,Length\nR1,"a, ""b""",1.1.00,2.1.00,1.0.00\nM1,c,0:01.500,,\nM2,d,00:00:01:12,,\n',
  audacity: '0.500000\t1.500000\ta\n\\\t440.0\t880.0\n2,5\t2,5\t"b"\n',
  resolve: edl([
    ['01:00:01:12', 'a', 48, 'note'],
    ['01:00:02:00', ''],
  ]),
  premiere: premiereCsv([
    ['a', 'b\nc', '01:00:01:12', '01:00:02:00'],
    ['', '', '48'],
  ]),
  protools: proTools([
    ['01:00:01:12', 72000, 'Samples', 'a'],
    ['2|1| 480', '2|1| 480', 'Ticks', 'b'],
  ]),
};
