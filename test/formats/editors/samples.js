// Files in the layouts that the editors export.

/** Each marker is `[timecode, name, frames, note]`. */
export const edl = (markers, mode = 'NON-DROP FRAME') =>
  `TITLE: Timeline 1\nFCM: ${mode}\n\n` +
  markers
    .map(([time, name, frames = 1, note = ''], index) => {
      const event = `${String(index + 1).padStart(3, '0')}  001      V     C        ${Array(4).fill(time).join(' ')}  `;
      return `${event}\n${note} |C:ResolveColorBlue |M:${name} |D:${frames}\n\n`;
    })
    .join('');

/** Each marker is `[name, description, in, out]`. */
export const premiereCsv = (markers, header = 'Marker Name\tDescription\tIn\tOut\tDuration\tMarker Type') =>
  `${header}\t\n` +
  markers
    .map(([name, note, start, end = start]) => `${name}\t${note}\t${start}\t${end}\t00:00:00:00\tComment\t\n`)
    .join('');

export const premiereXml = (inside, { ntsc = 'FALSE', timebase = 24, start = '01:00:00:00' } = {}) => {
  const rate = `<rate><timebase>${timebase}</timebase><ntsc>${ntsc}</ntsc></rate>`;
  return `<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE xmeml>\n<xmeml version="4">\n<sequence id="sequence-1">\n${rate}\n<name>Cut</name>\n<timecode>${rate}<string>${start}</string></timecode>\n${inside}\n</sequence>\n</xmeml>\n`;
};
export const xmlMarker = (name, first, last = -1) =>
  `<marker><comment/><name>${name}</name><in>${first}</in><out>${last}</out></marker>`;

/** Each marker is `[location, time reference, units, name, ...rest]`. */
export const proTools = (markers, { start = '01:00:00:00', format = '24 Frame', columns = [] } = {}) =>
  [
    'SESSION NAME:\tScene',
    'SAMPLE RATE:\t48000.000000',
    'BIT DEPTH:\t24-bit',
    `SESSION START TIMECODE:\t${start}`,
    `TIMECODE FORMAT:\t${format}`,
    '# OF AUDIO TRACKS:\t1\n\n',
    'T R A C K  L I S T I N G',
    'TRACK NAME:\tVoice',
    'CHANNEL \tEVENT   \tCLIP NAME \tSTART TIME    \tEND TIME      \tDURATION      \tTIMESTAMP         \tSTATE',
    '1       \t1       \twarn      \t01:00:00:00\t01:00:02:00\t00:00:02:00\t01:00:00:00\tUnmuted\n\n',
    'M A R K E R S  L I S T I N G',
    ['#   ', 'LOCATION     ', 'TIME REFERENCE    ', 'UNITS    ', 'NAME       ', ...columns, 'COMMENTS'].join('\t'),
    ...markers.map((cells, index) => `${[index + 1, ...cells].map((cell) => `${cell}  `).join('\t')}\t`),
    '',
  ].join('\n');
