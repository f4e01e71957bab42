package dev.decant.source.text;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a file spells its values. A part that is null is spelled as in SQL.
 *
 * @param zone of timestamps that name none
 * @param decimal the mark before a number's fraction
 * @param thousands the mark between its groups of three digits
 */
record Spelling(
    ZoneId zone,
    @Nullable String dateFormat,
    @Nullable String timestampFormat,
    @Nullable String decimal,
    @Nullable String thousands,
    Binary binary)
    implements Serializable {
  enum Binary {
    TEXT,
    HEX,
    BASE64
  }

  static Spelling of(SparkSession spark) {
    return in(DateTimeUtils.getZoneId(spark.sessionState().conf().sessionLocalTimeZone()));
  }

  static Spelling in(ZoneId zone) {
    return new Spelling(zone, null, null, null, null, Binary.TEXT);
  }

  Spelling with(Binary form) {
    return new Spelling(zone, dateFormat, timestampFormat, decimal, thousands, form);
  }

  Spelling withTimes(Options options) {
    String dates = pattern(options, "dateFormat");
    String times = pattern(options, "timestampFormat");
    return new Spelling(zone, dates, times, decimal, thousands, binary);
  }

  Spelling withNumbers(Options options) {
    String point = options.oneOf("decimal", ".", ",").orElse(null);
    String groups = options.oneOf("thousands", ".", ",", " ", "'").orElse(null);
    if (groups != null && groups.equals(point == null ? "." : point)) {
      throw options.wrong("decimal and thousands must differ");
    }
    return new Spelling(zone, dateFormat, timestampFormat, point, groups, binary);
  }

  private static @Nullable String pattern(Options options, String name) {
    Optional<String> pattern = options.text(name);
    try {
      pattern.ifPresent(TimeValues::formatter);
    } catch (IllegalArgumentException e) {
      throw options.wrong(name + " is a pattern such as dd/MM/yyyy HH:mm (" + e.getMessage() + ")");
    }
    return pattern.orElse(null);
  }
}
