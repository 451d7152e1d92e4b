import { describe, expect, it, vi } from 'vitest';
import { decodeText } from '../../../lib/formats/text/decode-text.js';
import { readText } from '../../../lib/formats/text/read-text.js';
import { Remarks } from '../../../lib/formats/remarks.js';
import { MOST_TEXT_BYTES } from '../../../lib/compiler/limits.js';

async function read(bytes, options = {}) {
  const remarks = new Remarks();
  return { text: await readText(Buffer.from(bytes), options, remarks), remarks: remarks.list };
}

/** Nothing encodes to a code page, so this inverts its decoder. */
function encode(text, encoding) {
  const decoder = new TextDecoder(encoding);
  const table = new Map();
  const learn = (...bytes) => {
    const character = decoder.decode(Uint8Array.from(bytes), { stream: true }) + decoder.decode();
    if (!table.has(character)) table.set(character, bytes);
  };
  for (let byte = 0; byte < 256; byte++) learn(byte);
  if ([...text].some((character) => !table.has(character))) {
    for (let lead = 0x81; lead < 0xff; lead++) for (let trail = 0x40; trail < 0xff; trail++) learn(lead, trail);
  }
  return [...text].flatMap((character) => table.get(character));
}

const utf16 = (text) => Buffer.from(text, 'utf16le');
const utf32 = (text) => Buffer.from(Uint32Array.from([...text], (character) => character.codePointAt(0)).buffer);
const cue = (text) => `1\n00:00:01,000 --> 00:00:02,000\n${text}\n`;

describe('Unicode', () => {
  const text = cue('Zoë: 走れ 🎬');
  it.each([
    ['UTF-8', (file) => Buffer.from(file)],
    ['UTF-16 LE', utf16],
    ['UTF-16 BE', (file) => utf16(file).swap16()],
    ['UTF-32 LE', utf32],
    ['UTF-32 BE', (file) => utf32(file).swap32()],
  ])('%s is read and saved again with no mark, one or two, and with one where files were joined', async (_, save) => {
    for (const marks of ['', '\ufeff', '\ufeff\ufeff'])
      expect(await read(save(marks + text))).toEqual({ text, remarks: [] });
    for (const mark of ['', '\ufeff']) {
      const decoded = await decodeText(save(mark + text));
      expect(decoded.text).toBe(text);
      expect(Buffer.from(decoded.encodeJson(`${text}é`))).toEqual(save(`${mark}${text}é`));
    }
    expect((await read(save(`\ufeff${text}\ufeff${text}`))).text).toBe(text + text);
  });

  it('a mark overrules the option', async () => {
    for (const bytes of [Buffer.from('\ufeffé'), utf16('\ufeffé'), utf16('\ufeffé').swap16(), utf32('\ufeffé')])
      expect((await read(bytes, { encoding: 'windows-1251' })).text).toBe('é');
  });

  it('UTF-8 that is cut inside its last letter stays UTF-8, and the damage is remarked on with its line', async () => {
    const { text, remarks } = await read([...Buffer.from('été à Noël\n'), 0xc3]);
    expect(text).toBe('été à Noël\n\ufffd');
    expect(remarks).toMatchObject([{ line: 2, message: expect.stringContaining('utf-8') }]);
  });

  it('a damaged byte in the middle does not turn UTF-8 into a code page', async () => {
    const damaged = [...Buffer.from('été\n'), 0xff, ...Buffer.from(' Noël')];
    const expected = { text: 'été\n\ufffd Noël', remarks: [{ line: 2 }] };
    expect(await read([0xef, 0xbb, 0xbf, ...damaged])).toMatchObject(expected);
    expect(await read(damaged, { encoding: 'utf-8' })).toMatchObject(expected);
    expect(await read(damaged)).toMatchObject(expected);
  });

  it('a document with a damaged byte is read so that saving it loses nothing', async () => {
    for (const mark of ['', '\ufeff']) {
      const bytes = Buffer.from([...Buffer.from(`${mark}"été à ça caf`), 0xe9, 0x22]);
      const decoded = await decodeText(bytes);
      expect(Buffer.from(decoded.encodeJson(decoded.text))).toEqual(bytes);
    }
  });

  it('half of an emoji in UTF-16 is remarked on', async () => {
    expect(await read(utf16(`\ufeff${text}\ud83c.`))).toMatchObject({ text: `${text}\ufffd.`, remarks: [{}] });
  });

  it('the libraries for other encodings are not loaded for UTF-8', async () => {
    vi.resetModules();
    const load = vi.fn(() => ({ decodeOtherEncoding: () => undefined }));
    vi.doMock('../../../lib/formats/text/other-encodings.ts', load);
    const fresh = await import('../../../lib/formats/text/decode-text.js');
    for (const mark of ['', '\ufeff']) expect((await fresh.decodeText(Buffer.from(mark + text))).text).toBe(text);
    expect(load).not.toHaveBeenCalled();
    await fresh.decodeText(utf16(text));
    expect(load).toHaveBeenCalledOnce();
    vi.doUnmock('../../../lib/formats/text/other-encodings.ts');
    vi.resetModules();
  });
});

describe('code pages', () => {
  it.each([
    ['windows-1252', 'é'],
    ['windows-1252', 'Tür auf'],
    ['windows-1252', 'It’s “5 €” – really…'],
    ['windows-1252', '¿Qué pasó, señor? ¡Sí!'],
    ['windows-1252', 'Não há ação'],
    ['windows-1252', 'GRÖßE, ÉTÉ, Ærø, cœur, 20 °C, 5 m², ½ s'],
    ['windows-1252', 'Það þýðir ekki'],
    ['windows-1252', 'Hyvää päivää'],
    ['macintosh', 'Début, à côté, très tôt'],
    ['macintosh', 'Tür auf, wir müssen gehen'],
    ['windows-1250', 'Proszę, nie idź tam. Są już blisko, słyszałem ich.'],
    ['windows-1250', 'Příliš pozdě. Řekl jsem ti, že to není dobrý nápad, ale ty jsi mě neposlouchal. '.repeat(4)],
    ['windows-1251', 'Привет, как дела?'],
    ['koi8-r', 'Привет, как дела? Я не знаю, что это было.'],
    ['windows-1253', 'Δεν ξέρω τι είναι αυτό, αλλά πρέπει να φύγουμε από εδώ τώρα.'],
    ['windows-1256', 'إلى اليسار يمكننا أن نرى، كل شيء آمن في هذا المكان'],
    ['iso-8859-6', 'صباح الخير، كيف حالك اليوم؟ يجب أن نذهب الآن إلى المدينة. '.repeat(4)],
    ['iso-8859-7', 'Άκουσέ με, πρέπει να φύγουμε τώρα. Δεν ξέρω τι θέλει να πει. '.repeat(4)],
    ['shift_jis', 'こんにちは、元気ですか。早く逃げて！'],
    ['gb18030', '我们现在必须离开这里，他们已经来了。你不知道这是什么吗？'],
    ['euc-kr', '우리는 지금 여기를 떠나야 합니다. 그들이 이미 왔어요.'],
  ])('%s is guessed, with a remark, for "%s"', async (encoding, words) => {
    const { text, remarks } = await read(encode(cue(words), encoding));
    expect(text).toBe(cue(words));
    expect(remarks).toMatchObject([{ message: expect.stringMatching(/guessed to be \S+\. .*the option "encoding"/) }]);
  });

  it.each([64, 4096])('%i zeros at the end of a file do not mislead the guess', async (count) => {
    const russian = cue('Привет, как у тебя дела сегодня?').repeat(40);
    for (const bytes of [Buffer.from(russian), encode(russian, 'windows-1251'), utf16(russian)])
      expect((await read([...bytes, ...Buffer.alloc(count)])).text).toBe(russian);
  });

  it('the option settles it without a remark, and an unknown name is refused', async () => {
    expect(await read([0xe9], { encoding: 'windows-1251' })).toEqual({ text: 'й', remarks: [] });
    await expect(read([0xe9], { encoding: 'hex' })).rejects.toThrow(/"hex" is not known/);
    await expect(read([0xe9], { encoding: 'klingon' })).rejects.toThrow(/"klingon" is not known/);
  });

  it('an option is named in the words of the caller, in a remark and in an error', async () => {
    const remarks = new Remarks((name) => `--${name}`);
    await readText(Uint8Array.of(0xe9), {}, remarks);
    expect(remarks.list[0].message).toContain('in --encoding.');
    await expect(readText(Uint8Array.of(0xe9), { encoding: 'x' }, remarks)).rejects.toThrow('Give --encoding a name');
  });

  it('a document in Windows-1252 keeps its quotes, dashes and euro', async () => {
    expect((await decodeText(Uint8Array.of(0x93, 0x80, 0x96, 0xe9, 0x94))).text).toBe('“€–é”');
  });
});

describe('the rest', () => {
  it('every kind of line end becomes one, and padding at the end goes', async () => {
    expect((await read('a\r\nb\rc\r\r\nd\n\r\re\x1a\0\0\0\0\0\0')).text).toBe('a\nb\nc\nd\n\n\ne');
  });

  it.each([
    ['PK\x03\x04\x14\0', /xlsx/],
    ['%PDF-1.7', /PDF/],
    ['\x89PNG\r\n', /image/],
    ['SQLite format 3\0', /aup3/],
    ['\x01\x02\x03\x04\xff\x00\x05\x06', /binary/],
  ])('the binary file %j is refused by name', async (start, name) => {
    await expect(read(Buffer.from(start, 'latin1'))).rejects.toThrow(name);
  });

  it('too many bytes or lines are refused', async () => {
    await expect(readText(new Uint8Array(MOST_TEXT_BYTES + 1), {}, new Remarks())).rejects.toThrow(/larger than 64 MB/);
    await expect(read('\n'.repeat(4_000_001))).rejects.toThrow(/more than 4,000,000 lines/);
  });
});
