// What browsers have and TypeScript 4.8 does not know yet.
declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: "gzip");
}

/** cmake/Vega.cmake adds it to the report. */
declare const vega: any;
