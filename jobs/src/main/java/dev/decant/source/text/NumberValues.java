package dev.decant.source.text;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.ShortType;
import org.jspecify.annotations.Nullable;

/** Numbers from text. One that its type would round is an exception. */
final class NumberValues {
  /** Enough for any double with all of its digits. Arithmetic on more would be slow. */
  static final int MAX_CHARS = 1100;

  /** A thousand in half of the world, and one in the other half. */
  private static final Pattern AMBIGUOUS = Pattern.compile("[+-]?[1-9]\\d{0,2}\\.000");

  private final Spelling spelling;
  private final @Nullable Pattern grouped;

  NumberValues(Spelling spelling) {
    this.spelling = spelling;
    String mark = spelling.thousands();
    grouped =
        mark == null
            ? null
            : Pattern.compile(
                "[+-]?\\d{1,3}(%1$s\\d{3})+(%2$s\\d*)?"
                    .formatted(
                        mark.equals(" ") ? "\\h" : Pattern.quote(mark),
                        Pattern.quote(Objects.toString(spelling.decimal(), "."))));
  }

  Function<String, Object> parser(DataType type) {
    if (type instanceof DecimalType decimal) {
      return text -> decimal(new BigDecimal(plain(text)), decimal);
    } else if (type instanceof DoubleType) {
      return text -> floating(plain(text), false);
    } else if (type instanceof FloatType) {
      return text -> (float) floating(plain(text), true);
    } else if (type instanceof ByteType) {
      return text -> whole(text).byteValueExact();
    } else if (type instanceof ShortType) {
      return text -> whole(text).shortValueExact();
    } else if (type instanceof IntegerType) {
      return text -> whole(text).intValueExact();
    }
    return text -> whole(text).longValueExact();
  }

  /** Whether a double, or a float, gives this number back to its last digit. */
  static boolean survives(BigDecimal number, double value, boolean single) {
    if (value == 0 || Double.isInfinite(value)) {
      return number.signum() == 0;
    }
    double size = Math.abs(value);
    if (single
        ? number.precision() <= 6 && size > 1e-37
        : number.precision() <= 15 && size > 1e-307) {
      return true;
    }
    String shortest =
        single ? NumberOutput.toString((float) value, true) : NumberOutput.toString(value, true);
    MathContext digits = new MathContext(number.precision(), RoundingMode.HALF_EVEN);
    return new BigDecimal(shortest).compareTo(number) == 0
        || new BigDecimal(value).round(digits).compareTo(number) == 0;
  }

  /** The number as SQL spells it. */
  private String plain(String written) {
    String text = written.strip();
    if (text.length() > MAX_CHARS) {
      throw new NumberFormatException();
    }
    if (grouped != null && grouped.matcher(text).matches()) {
      text = text.replaceAll(",".equals(spelling.decimal()) ? "[^\\d,+-]" : "[^\\d.+-]", "");
    }
    if (",".equals(spelling.decimal())) {
      if (text.contains(".")) {
        throw new NumberFormatException();
      }
      return text.replace(',', '.');
    }
    return text;
  }

  private BigDecimal whole(String written) {
    String text = plain(written);
    BigDecimal number = new BigDecimal(text);
    if (number.scale() == 3 && spelling.decimal() == null && AMBIGUOUS.matcher(text).matches()) {
      throw new NumberFormatException();
    }
    return number;
  }

  private static Decimal decimal(BigDecimal number, DecimalType type) {
    // The range comes first, since scaling 1e999999999 would not end.
    long digitsBeforePoint = (long) number.precision() - number.scale();
    if (number.signum() != 0
        && (digitsBeforePoint > type.precision() - type.scale()
            || digitsBeforePoint <= -type.scale())) {
      throw new ArithmeticException();
    }
    BigDecimal scaled = number.setScale(type.scale(), RoundingMode.UNNECESSARY);
    return Decimal.apply(scaled, type.precision(), type.scale());
  }

  private static double floating(String text, boolean single) {
    if (!text.isEmpty() && Character.isLetter(text.charAt(text.length() - 1))) {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "nan" -> Double.NaN;
        case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
        default -> throw new NumberFormatException();
      };
    }
    BigDecimal number = new BigDecimal(text);
    double value = single ? Float.parseFloat(text) : Double.parseDouble(text);
    // A float that was widened before it was written has a double's digits.
    if (!survives(number, value, single)
        && !(single && survives(number, value, false) && Double.parseDouble(text) == value)) {
      throw new ArithmeticException();
    }
    return value;
  }
}
