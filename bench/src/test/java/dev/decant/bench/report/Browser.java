package dev.decant.bench.report;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.decant.testing.Program;
import dev.decant.testing.Temp;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;

/** One tab of headless Chromium, driven through its DevTools protocol. It can reach no host. */
final class Browser implements AutoCloseable, WebSocket.Listener {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final BlockingQueue<String> incoming = new LinkedBlockingQueue<>();
  private final StringBuilder partial = new StringBuilder();
  private final List<JsonNode> seen = new ArrayList<>();
  private final Program chromium;
  private final WebSocket socket;
  private String session = "";
  private int calls;

  Browser() throws Exception {
    Path profile = Temp.folder("chromium");
    List<String> command =
        new ArrayList<>(
            List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    chromium = new Program(profile, Map.of(), command);
    Path address = profile.resolve("DevToolsActivePort");
    chromium.awaitWhileAlive(
        () -> Files.exists(address) && Files.readAllLines(address).size() == 2);
    URI uri = URI.create("ws://127.0.0.1:" + String.join("", Files.readAllLines(address)));
    socket =
        HttpClient.newHttpClient().newWebSocketBuilder().buildAsync(uri, this).get(60, SECONDS);
    String tab = call("Target.createTarget", Map.of("url", "about:blank")).get("targetId").asText();
    session =
        call("Target.attachToTarget", Map.of("targetId", tab, "flatten", true))
            .get("sessionId")
            .asText();
    for (String domain : List.of("Page", "Network", "Runtime", "Log")) {
      call(domain + ".enable", Map.of());
    }
  }

  void open(Path page) throws Exception {
    seen.clear();
    call("Page.navigate", Map.of("url", page.toUri().toString()));
    await(message -> message.path("method").asText().equals("Page.loadEventFired"));
  }

  JsonNode evaluate(String script) throws Exception {
    JsonNode answer = call("Runtime.evaluate", Map.of("expression", script, "returnByValue", true));
    assertThat(answer.has("exceptionDetails")).as(answer.toString()).isFalse();
    return answer.at("/result/value");
  }

  /** The parameters of each such event since the page was opened. */
  List<JsonNode> events(String method) {
    return seen.stream()
        .filter(message -> message.path("method").asText().equals(method))
        .map(message -> message.get("params"))
        .toList();
  }

  JsonNode call(String method, Map<String, ?> params) throws Exception {
    int id = ++calls;
    Map<String, ?> request =
        Map.of("id", id, "sessionId", session, "method", method, "params", params);
    socket.sendText(JSON.writeValueAsString(request), true).get(60, SECONDS);
    JsonNode reply = await(message -> message.path("id").asInt() == id);
    assertThat(reply.has("error")).as(reply.path("error").toString()).isFalse();
    return reply.get("result");
  }

  private JsonNode await(Predicate<JsonNode> wanted) throws Exception {
    while (seen.stream().noneMatch(wanted)) {
      String message = incoming.poll(120, SECONDS);
      assertThat(message).as("an answer from Chromium").isNotNull();
      seen.add(JSON.readTree(message));
    }
    return seen.stream().filter(wanted).findFirst().orElseThrow();
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence data, boolean last) {
    partial.append(data);
    if (last) {
      incoming.add(partial.toString());
      partial.setLength(0);
    }
    from.request(1);
    return null;
  }

  @Override
  public void close() {
    socket.abort();
    chromium.process().destroy();
  }
}
