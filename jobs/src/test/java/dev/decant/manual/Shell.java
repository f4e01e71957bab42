package dev.decant.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.decant.cli.Main;
import dev.decant.testing.Outcome;
import dev.decant.testing.Temp;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

/** A bash that keeps its variables and folder from one command to the next. */
final class Shell implements AutoCloseable {
  /** Bash asks on 4, and gets the status on 3. Each chunk of output is named after its stream. */
  private static final String FUNCTION =
      """
      exec 3<&0 4>&1
      decant() {
        local status chunk
        printf '%s\\0' "$@" >"$SPOOL/arguments"
        echo decant >&4
        read -r status <&3
        for chunk in "$SPOOL"/chunk-*.[12]; do
          [[ -f $chunk ]] || break
          cat "$chunk" >&"${chunk##*.}"
          rm "$chunk"
        done
        return "$status"
      }
      export -f decant
      """;

  private static final String NEXT =
      """
      (exit $last); . "$SPOOL/command" </dev/null >"$SPOOL/output" 2>&1; last=$?; echo $last
      """;

  private final Path spool = Temp.folder("shell");
  private final Process bash;
  private final Writer input;
  private final BufferedReader requests;
  private int chunks;
  private int lastStream;

  Shell(Path folder, Map<String, String> environment) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("bash").directory(folder.toFile());
    builder.environment().putAll(environment);
    builder.environment().put("SPOOL", spool.toString());
    bash = builder.start();
    input = bash.outputWriter(UTF_8);
    requests = bash.inputReader(UTF_8);
    input.write("last=0\n");
  }

  /** Makes {@code decant} a function that has this JVM run the command. */
  Shell withDecantInThisJvm() throws IOException {
    input.write(FUNCTION);
    return this;
  }

  /** The outcome's output is both streams, as a terminal shows them. */
  Outcome run(String command) throws IOException {
    Files.writeString(spool.resolve("command"), command);
    input.append(NEXT).flush();
    String line;
    while ("decant".equals(line = requests.readLine())) {
      String[] arguments = Files.readString(spool.resolve("arguments")).split("\0", -1);
      int status = Main.run(Arrays.copyOf(arguments, arguments.length - 1), stream(1), stream(2));
      input.append(status + "\n").flush();
    }
    if (line == null) {
      throw new IOException("The shell ended at: " + command);
    }
    return new Outcome(Integer.parseInt(line), Files.readAllBytes(spool.resolve("output")), "");
  }

  private OutputStream stream(int number) {
    return new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        append(number, Arrays.copyOfRange(bytes, offset, offset + length));
      }
    };
  }

  private synchronized void append(int stream, byte[] bytes) throws IOException {
    chunks += stream == lastStream ? 0 : 1;
    lastStream = stream;
    String name = String.format(Locale.ROOT, "chunk-%06d.%d", chunks, stream);
    Files.write(spool.resolve(name), bytes, CREATE, APPEND);
  }

  @Override
  public void close() {
    bash.destroyForcibly();
  }
}
