package dev.decant;

import java.util.regex.Pattern;

/** Keeps passwords and keys out of messages, logs and Spark's UI. */
public final class Secrets {
  private static final Pattern NAMED =
      Pattern.compile(
          "(?i)((?:password|passwd|pwd|secret|token|access\\.?key)[\\w.]{0,40}['\"`]?"
              + "(?:\\s*=\\s*|\\s+(?=['\"])))('[^']*'|\"[^\"]*\"|[^\\s&;'\"]+)");
  private static final Pattern IN_URL = Pattern.compile("(://[^\\s/:@]+:)[^\\s/@]+(?=@)");

  private Secrets() {}

  /** The text without the passwords and keys that it seems to hold. */
  public static String redact(String text) {
    return IN_URL.matcher(NAMED.matcher(text).replaceAll("$1***")).replaceAll("$1***");
  }
}
