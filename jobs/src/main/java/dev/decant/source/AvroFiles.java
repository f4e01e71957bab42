package dev.decant.source;

import dev.decant.DecantException;
import dev.decant.spark.Scala;
import dev.decant.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.mapred.FsInput;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Reads Avro through spark-avro. Alone, that takes one file's columns and drops those that only
 * others have, and it reads a file that is cut short as if it ended there.
 */
final class AvroFiles {
  private static final int FILES_PER_TASK = 32;

  private AvroFiles() {}

  /** The rows have the columns of all files together. */
  static Dataset<Row> read(Reading reading, Map<String, String> options, List<Path> roots) {
    Supplier<DataFrameReader> reader =
        // A cluster's avro.mapred.ignore.inputs.without.extension would skip Hive's 000000_0.
        () ->
            reading.spark().read().format("avro").options(options).option("ignoreExtension", true);
    Map<String, String> samples = oneFileOfEachSchema(reading, list(reader.get(), roots, reading));
    if (samples.isEmpty()
        || options.containsKey("avroSchema")
        || options.containsKey("avroSchemaUrl")) {
      return FileSource.load(reader.get(), roots);
    }
    StructType merged = new StructType();
    for (Map.Entry<String, String> sample : samples.entrySet()) {
      Path file = new Path(URI.create(sample.getValue()));
      // No TIMESTAMP holds nanoseconds, so they stay numbers, also where Spark would refuse them.
      String json =
          sample.getKey().replaceAll("(\"logicalType\":\")(local-)?timestamp-nanos\"", "$1nanos\"");
      StructType columns =
          FileSource.load(reader.get().option("avroSchema", json), List.of(file)).schema();
      merged = merged.length() == 0 ? columns : merge(merged, columns, file);
    }
    return FileSource.load(reader.get().schema(merged), roots);
  }

  private static StructType merge(StructType others, StructType columns, Path file) {
    try {
      return (StructType) Scala.call(others, "merge", columns, false);
    } catch (Exception e) {
      throw new DecantException(
          "Cannot read %s with the other files: it has the columns %s, and they have %s. Read them apart."
              .formatted(file, columns.toDDL(), others.toDDL()),
          e);
    }
  }

  private static List<String> list(DataFrameReader reader, List<Path> roots, Reading reading) {
    try {
      // Given any schema, Spark lists the files and opens none.
      return List.of(FileSource.load(reader.schema("`any column` INT"), roots).inputFiles());
    } catch (Exception e) {
      if (String.valueOf(e.getMessage()).contains("Failed to find data source")) {
        throw missing(reading.spark(), e);
      }
      throw e;
    }
  }

  private static DecantException missing(SparkSession spark, Exception cause) {
    String binary = scala.util.Properties.versionNumberString().replaceFirst("\\.\\d+$", "");
    return new DecantException(
        ("Cannot read Avro: this Spark lacks spark-avro, which only reading needs. Give spark-submit"
                + " --packages org.apache.spark:spark-avro_%s:%s, or that jar with --jars.")
            .formatted(binary, spark.version()),
        cause);
  }

  /** Tasks look at both ends of every file. */
  private static Map<String, String> oneFileOfEachSchema(Reading reading, List<String> files) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(reading.spark().sparkContext());
    Broadcast<SerializableConfiguration> conf =
        context.broadcast(new SerializableConfiguration(reading.hadoopConf()));
    List<Map<String, String>> found =
        context
            .parallelize(files.stream().sorted().toList(), files.size() / FILES_PER_TASK + 1)
            .mapPartitions(some -> List.of(bySchema(some, conf.value().value())).iterator())
            .collect();
    Map<String, String> samples = new LinkedHashMap<>();
    found.forEach(some -> some.forEach(samples::putIfAbsent));
    return samples;
  }

  private static Map<String, String> bySchema(Iterator<String> files, Configuration conf)
      throws IOException {
    Map<String, String> samples = new LinkedHashMap<>();
    while (files.hasNext()) {
      String uri = files.next();
      Path file = new Path(URI.create(uri));
      try (FsInput in = new FsInput(file, Storage.of(file, conf).fileSystem())) {
        if (in.length() > 0) {
          samples.putIfAbsent(checkedSchema(file, in), uri);
        }
      }
    }
    return samples;
  }

  /** The header ends with the file's sync marker, and so does every whole block. */
  private static String checkedSchema(Path file, FsInput in) {
    try {
      DataFileReader<Object> reader = new DataFileReader<>(in, new GenericDatumReader<>());
      if (!Arrays.equals(markerBefore(reader.previousSync(), in), markerBefore(in.length(), in))) {
        throw new IOException("it ends inside a block, so it is cut short or still being written");
      }
      return reader.getSchema().toString();
    } catch (IOException | AvroRuntimeException e) {
      throw new DecantException(
          "Cannot read "
              + file
              + " as Avro: "
              + Objects.requireNonNullElse(e.getMessage(), "it is cut short"),
          e);
    }
  }

  private static byte[] markerBefore(long end, FsInput in) throws IOException {
    byte[] marker = new byte[DataFileConstants.SYNC_SIZE];
    in.seek(end - marker.length);
    for (int done = 0; done < marker.length; ) {
      int count = in.read(marker, done, marker.length - done);
      if (count < 0) {
        throw new EOFException();
      }
      done += count;
    }
    return marker;
  }
}
