// AssemblyScript, which the build compiles to WebAssembly. It implements `Kernel` of kernel.ts, four floats at a time.
// Addresses are in bytes. A complex array is its real parts, then its imaginary parts `stride` bytes further on.

/** The length of the complex FFT, which is half that of the real FFT, in bytes. */
let half: usize = 0;
let stride: usize = 0;
let work: usize = 0;
let spare: usize = 0;
/** Three complex arrays: exp(-2 pi i k / half) to the powers 1, 2 and 3. */
let twiddles: usize = 0;
/** exp(-2 pi i k / size), which unpacks the complex FFT into the real one. */
let unpacking: usize = 0;

export function configure(size: usize, complexStride: usize, tables: usize): void {
  half = size * 2;
  stride = complexStride;
  twiddles = tables;
  unpacking = twiddles + 6 * stride;
  work = unpacking + 2 * stride;
  spare = work + 2 * stride;
}

function get(at: usize): v128 {
  return v128.load(at);
}

function put(at: usize, value: v128): void {
  v128.store(at, value);
}

function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

/** The real and the imaginary part of (a + bi)(c + di). */
function productRe(a: v128, b: v128, c: v128, d: v128): v128 {
  return sub(mul(a, c), mul(b, d));
}

function productIm(a: v128, b: v128, c: v128, d: v128): v128 {
  return add(mul(a, d), mul(b, c));
}

/** The four floats that end at `at`, last first. */
function getBackwards(at: usize): v128 {
  const value = get(at - 12);
  return f32x4.shuffle(value, value, 3, 2, 1, 0);
}

/** Stores the first lane of each vector, then the second, and so on. */
function putTransposed(at: usize, a: v128, b: v128, c: v128, d: v128): void {
  const abLow = f32x4.shuffle(a, b, 0, 4, 1, 5);
  const cdLow = f32x4.shuffle(c, d, 0, 4, 1, 5);
  const abHigh = f32x4.shuffle(a, b, 2, 6, 3, 7);
  const cdHigh = f32x4.shuffle(c, d, 2, 6, 3, 7);
  put(at, f32x4.shuffle(abLow, cdLow, 0, 1, 4, 5));
  put(at + 16, f32x4.shuffle(abLow, cdLow, 2, 3, 6, 7));
  put(at + 32, f32x4.shuffle(abHigh, cdHigh, 0, 1, 4, 5));
  put(at + 48, f32x4.shuffle(abHigh, cdHigh, 2, 3, 6, 7));
}

/**
 * One radix-4 pass of a Stockham FFT, which needs no bit reversal. Each group of `run` consecutive bytes shares a
 * twiddle factor. In the first pass a group is one float, so each lane has its own factor and the results are
 * transposed.
 */
function pass(from: usize, to: usize, run: usize): void {
  const quarter = half >> 2;
  const im = stride;
  const isFirst = run === 4;
  const span: usize = isFirst ? 16 : run;
  for (let start: usize = 0; start < quarter; start += span) {
    const w = twiddles + start;
    const w1Re = isFirst ? get(w) : v128.load32_splat(w);
    const w1Im = isFirst ? get(w + im) : v128.load32_splat(w + im);
    const w2Re = isFirst ? get(w + 2 * im) : v128.load32_splat(w + 2 * im);
    const w2Im = isFirst ? get(w + 3 * im) : v128.load32_splat(w + 3 * im);
    const w3Re = isFirst ? get(w + 4 * im) : v128.load32_splat(w + 4 * im);
    const w3Im = isFirst ? get(w + 5 * im) : v128.load32_splat(w + 5 * im);
    for (let within: usize = 0; within < span; within += 16) {
      const a = from + start + within;
      const b = a + quarter;
      const c = b + quarter;
      const d = c + quarter;
      const evenSumRe = add(get(a), get(c));
      const evenGapRe = sub(get(a), get(c));
      const evenSumIm = add(get(a + im), get(c + im));
      const evenGapIm = sub(get(a + im), get(c + im));
      const oddSumRe = add(get(b), get(d));
      const oddGapRe = sub(get(b), get(d));
      const oddSumIm = add(get(b + im), get(d + im));
      const oddGapIm = sub(get(b + im), get(d + im));

      const re0 = add(evenSumRe, oddSumRe);
      const im0 = add(evenSumIm, oddSumIm);
      const re1 = productRe(add(evenGapRe, oddGapIm), sub(evenGapIm, oddGapRe), w1Re, w1Im);
      const im1 = productIm(add(evenGapRe, oddGapIm), sub(evenGapIm, oddGapRe), w1Re, w1Im);
      const re2 = productRe(sub(evenSumRe, oddSumRe), sub(evenSumIm, oddSumIm), w2Re, w2Im);
      const im2 = productIm(sub(evenSumRe, oddSumRe), sub(evenSumIm, oddSumIm), w2Re, w2Im);
      const re3 = productRe(sub(evenGapRe, oddGapIm), add(evenGapIm, oddGapRe), w3Re, w3Im);
      const im3 = productIm(sub(evenGapRe, oddGapIm), add(evenGapIm, oddGapRe), w3Re, w3Im);

      const out = to + 4 * start + within;
      if (isFirst) {
        putTransposed(out, re0, re1, re2, re3);
        putTransposed(out + im, im0, im1, im2, im3);
      } else {
        put(out, re0);
        put(out + run, re1);
        put(out + 2 * run, re2);
        put(out + 3 * run, re3);
        put(out + im, im0);
        put(out + im + run, im1);
        put(out + im + 2 * run, im2);
        put(out + im + 3 * run, im3);
      }
    }
  }
}

/** The final radix-2 pass, for a length that is not a power of four. */
function pairUp(parts: usize): void {
  const gap = half >> 1;
  for (let at = parts; at < parts + gap; at += 16) {
    const first = get(at);
    const second = get(at + gap);
    put(at, add(first, second));
    put(at + gap, sub(first, second));
  }
}

/** Computes the FFT of `work`, and returns the address of the result. */
function transform(): usize {
  let from = work;
  let run: usize = 4;
  for (; run * 4 <= half; run *= 4) {
    const to = work + spare - from;
    pass(from, to, run);
    from = to;
  }
  if (run < half) {
    pairUp(from);
    pairUp(from + stride);
  }
  return from;
}

export function forward(samples: usize, window: usize, out: usize): void {
  for (let at: usize = 0; at < half; at += 16) {
    const low = mul(get(samples + 2 * at), get(window + 2 * at));
    const high = mul(get(samples + 2 * at + 16), get(window + 2 * at + 16));
    put(work + at, f32x4.shuffle(low, high, 0, 2, 4, 6));
    put(work + stride + at, f32x4.shuffle(low, high, 1, 3, 5, 7));
  }
  const re = transform();
  const im = re + stride;
  f32.store(re + half, f32.load(re));
  f32.store(im + half, f32.load(im));

  const oneHalf = f32x4.splat(0.5);
  for (let at: usize = 0; at < half; at += 16) {
    const mirroredRe = getBackwards(re + half - at);
    const mirroredIm = getBackwards(im + half - at);
    const oddRe = add(get(im + at), mirroredIm);
    const oddIm = sub(mirroredRe, get(re + at));
    const cos = get(unpacking + at);
    const sin = get(unpacking + stride + at);
    put(out + at, mul(oneHalf, add(add(get(re + at), mirroredRe), productRe(oddRe, oddIm, cos, sin))));
    put(out + stride + at, mul(oneHalf, add(sub(get(im + at), mirroredIm), productIm(oddRe, oddIm, cos, sin))));
  }
  f32.store(out + half, f32.load(re) - f32.load(im));
  f32.store(out + stride + half, 0);
}

export function inverse(spectrum: usize, filter: usize, window: usize, out: usize): void {
  const re = spare;
  const im = spare + stride;
  for (let at: usize = 0; at <= half; at += 16) {
    const a = get(spectrum + at);
    const b = get(spectrum + stride + at);
    put(re + at, productRe(a, b, get(filter + at), get(filter + stride + at)));
    put(im + at, productIm(a, b, get(filter + at), get(filter + stride + at)));
  }
  f32.store(im, 0);
  f32.store(im + half, 0);

  for (let at: usize = 0; at < half; at += 16) {
    const mirroredRe = getBackwards(re + half - at);
    const mirroredIm = getBackwards(im + half - at);
    const gapRe = sub(get(re + at), mirroredRe);
    const gapIm = add(get(im + at), mirroredIm);
    const cos = get(unpacking + at);
    const sin = f32x4.neg(get(unpacking + stride + at));
    // Swapping the real and imaginary parts, here and below, turns the forward FFT into the inverse.
    put(work + stride + at, sub(add(get(re + at), mirroredRe), productIm(gapRe, gapIm, cos, sin)));
    put(work + at, add(sub(get(im + at), mirroredIm), productRe(gapRe, gapIm, cos, sin)));
  }

  const middle = transform() + (half >> 2);
  for (let at: usize = 0; at < half >> 1; at += 16) {
    const even = get(middle + stride + at);
    const odd = get(middle + at);
    put(out + 2 * at, mul(f32x4.shuffle(even, odd, 0, 4, 1, 5), get(window + 2 * at)));
    put(out + 2 * at + 16, mul(f32x4.shuffle(even, odd, 2, 6, 3, 7), get(window + 2 * at + 16)));
  }
}

export function addPower(spectrum: usize, out: usize): void {
  for (let at: usize = 0; at <= half; at += 16) {
    const re = get(spectrum + at);
    const im = get(spectrum + stride + at);
    put(out + at, add(get(out + at), add(mul(re, re), mul(im, im))));
  }
}

export function addCross(first: usize, second: usize, out: usize): void {
  for (let at: usize = 0; at <= half; at += 16) {
    const a = get(first + at);
    const b = get(first + stride + at);
    const c = get(second + at);
    const d = f32x4.neg(get(second + stride + at));
    put(out + at, add(get(out + at), productRe(a, b, c, d)));
    put(out + stride + at, add(get(out + stride + at), productIm(a, b, c, d)));
  }
}

export function convolve(samples: usize, weights: usize, places: usize, taps: usize, count: usize, out: usize): void {
  for (let frame: usize = 0; frame < count; frame++) {
    const x = samples + 4 * load<usize>(places + 8 * frame);
    const w = weights + 4 * load<usize>(places + 8 * frame + 4);
    let low = f32x4.splat(0);
    let high = low;
    for (let at: usize = 0; at < 4 * taps; at += 32) {
      low = add(low, mul(get(x + at), get(w + at)));
      high = add(high, mul(get(x + at + 16), get(w + at + 16)));
    }
    const sum = add(low, high);
    const pairs = add(sum, f32x4.shuffle(sum, sum, 2, 3, 0, 1));
    f32.store(out + 4 * frame, f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1));
  }
}
