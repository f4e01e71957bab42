package dev.decant.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.decant.testing.Temp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** One application's event log, from which Spark's history server draws its UI. */
final class EventLog {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path folder = Temp.folder("events");

  List<String> options() {
    return List.of(
        "--conf=spark.eventLog.enabled=true",
        "--conf=spark.eventLog.compress=false",
        "--conf=spark.eventLog.rolling.enabled=false",
        "--conf=spark.eventLog.dir=file:" + folder);
  }

  String text() throws IOException {
    return Files.readString(
        folder.resolve(
            Temp.names(folder).stream()
                .filter(name -> !name.startsWith("."))
                .findAny()
                .orElseThrow()));
  }

  /** The value at a JSON pointer in each event of a kind, such as "JobStart". */
  List<JsonNode> each(String kind, String pointer) throws IOException {
    return JSON.readerFor(JsonNode.class).<JsonNode>readValues(text()).readAll().stream()
        .filter(event -> event.path("Event").asText().endsWith("SparkListener" + kind))
        .map(event -> event.at(pointer))
        .toList();
  }

  List<String> texts(String kind, String pointer) throws IOException {
    return each(kind, pointer).stream().map(JsonNode::asText).toList();
  }

  /** The settings in the first event of a kind. */
  Map<Object, Object> settings(String kind, String pointer) throws IOException {
    return new TreeMap<>(JSON.treeToValue(each(kind, pointer).get(0), Properties.class));
  }

  List<String> jobs() throws IOException {
    return texts("JobStart", "/Properties/spark.job.description");
  }

  /** The sum of all tasks' "Records" or "Bytes". */
  long written(String what) throws IOException {
    return each("TaskEnd", "/Task Metrics/Output Metrics/" + what + " Written").stream()
        .mapToLong(JsonNode::asLong)
        .sum();
  }
}
