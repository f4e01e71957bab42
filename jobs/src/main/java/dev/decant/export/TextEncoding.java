package dev.decant.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.decant.DecantException;
import dev.decant.encode.Names;
import dev.decant.encode.RowEncoder;
import dev.decant.encode.text.HiveDdl;
import dev.decant.encode.text.Lines;
import dev.decant.encode.text.TextFormat;
import dev.decant.encode.text.TextOptions;
import dev.decant.manifest.Layout;
import dev.decant.manifest.OutputFile;
import dev.decant.output.Container;
import dev.decant.output.Encoding;
import dev.decant.output.Shape;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;

/** Plugs the text formats into the pipeline. */
final class TextEncoding implements Encoding {
  private static final long serialVersionUID = 1;
  private static final long MAX_SHEET_ROWS = 1_048_576;

  private final Shape shape;
  private final TextOptions text;
  private final Codec codec;
  private final byte[] preamble;

  /** Refuses a type on the driver, before any task starts. */
  TextEncoding(Shape shape, TextOptions text, Codec codec) {
    this.shape = shape;
    this.text = text;
    this.codec = codec;
    this.preamble = new Lines(shape.columns(), text, shape.zone()).preamble();
  }

  @Override
  public RowEncoder encoder() {
    return new Lines(shape.columns(), text, shape.zone()).encoder();
  }

  @Override
  public byte[] preamble() {
    return preamble.clone();
  }

  @Override
  public Container container() {
    return codec.container();
  }

  @Override
  public String extension() {
    return text.format().extension() + codec.extension();
  }

  @Override
  public Layout layout() {
    return shape.layout(text.format().toString(), codec.toString(), text.settings());
  }

  @Override
  public Map<String, byte[]> attachments(Path target, boolean single) {
    return text.format() == TextFormat.HIVE
        ? Map.of("table.sql", ddl().script(target, single).getBytes(UTF_8))
        : Map.of();
  }

  @Override
  public void check(OutputFile file) {
    long lines = file.rows() + (text.header() ? 1 : 0);
    if (text.format() == TextFormat.EXCEL && lines > MAX_SHEET_ROWS) {
      throw new DecantException(
          ("Cannot write %s rows to one file for spreadsheets: a sheet holds %s. Use"
                  + " --max-file-size, --partition-by or --format csv.")
              .formatted(lines, MAX_SHEET_ROWS));
    }
  }

  @Override
  public List<String> notes() {
    List<String> names = List.of(shape.columns().fieldNames());
    return switch (text.format()) {
      case JSONL -> renamed(names, Names.distinct(names), "JSON objects");
      case HIVE -> renamed(names, ddl().columnNames(), "DDL");
      default -> List.of();
    };
  }

  private HiveDdl ddl() {
    return new HiveDdl(List.of(shape.columns().fields()), shape.partitions(), text);
  }

  private static List<String> renamed(List<String> before, List<String> after, String where) {
    return IntStream.range(0, before.size())
        .filter(i -> !before.get(i).equalsIgnoreCase(after.get(i)))
        .mapToObj(
            i ->
                "Column %s, '%s', is named '%s' in the %s."
                    .formatted(i + 1, before.get(i), after.get(i), where))
        .toList();
  }
}
