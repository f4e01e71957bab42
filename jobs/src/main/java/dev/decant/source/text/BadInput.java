package dev.decant.source.text;

/** What is wrong with a record or a value. Whoever catches it adds where that is. */
final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int SHOWN_CHARS = 80;

  /** {@code reason} is formatted with the arguments. */
  @SuppressWarnings("AnnotateFormatMethod")
  BadInput(String reason, Object... arguments) {
    super(reason.formatted(arguments), null, false, false);
  }

  /** A piece of a file, short and harmless enough for a message. */
  static String shown(Object piece) {
    String text = piece.toString();
    String cut = text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "…" : text;
    return cut.replace("\t", "\\t").replace("\n", "\\n").replaceAll("\\p{Cc}", "?");
  }
}
