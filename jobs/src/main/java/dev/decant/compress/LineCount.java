package dev.decant.compress;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Counts line feeds, eight bytes at a time. Spark's UI shows them as the rows written. */
final class LineCount {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final long LINE_FEEDS = 0x0A0A0A0A0A0A0A0AL;
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

  private LineCount() {}

  static int of(byte[] data, int offset, int length) {
    int count = 0;
    int at = offset;
    for (; at <= offset + length - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORD.get(data, at) ^ LINE_FEEDS;
      // The top bit of each byte that is zero, with no carry between bytes.
      count += Long.bitCount(~(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS));
    }
    for (; at < offset + length; at++) {
      count += data[at] == '\n' ? 1 : 0;
    }
    return count;
  }
}
