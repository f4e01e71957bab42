package dev.decant.source.text;

import dev.decant.manifest.Layout;
import dev.decant.manifest.Manifest;
import dev.decant.manifest.ManifestFile;
import dev.decant.manifest.OutputFile;
import dev.decant.storage.PathNames;
import dev.decant.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** The manifests of the exports that some files and folders belong to. */
final class Exports {
  private final Storage storage;
  private final Set<Path> tried = new HashSet<>();
  private final List<Layout> layouts = new ArrayList<>();
  private final Map<Path, Entry> listed = new HashMap<>();

  record Entry(OutputFile file, Layout layout) {}

  Exports(Storage storage) {
    this.storage = storage;
  }

  /** Looks for the manifest of a single file, of a folder of parts, or of what holds either. */
  void lookUp(Path path) throws IOException {
    lookAbove(path.getParent());
    if (!listed.containsKey(path) && !path.isRoot()) {
      read(ManifestFile.beside(path));
    }
  }

  /** Looks in this folder, and in those above it as long as it is a partition's. */
  void lookAbove(Path start) throws IOException {
    for (Path folder = start; folder != null; folder = folder.getParent()) {
      read(PathNames.child(folder, ManifestFile.NAME));
      if (!folder.getName().contains("=")) {
        return;
      }
    }
  }

  List<Layout> layouts() {
    return layouts;
  }

  /** Every file that the manifests list. */
  Map<Path, Entry> listed() {
    return listed;
  }

  private void read(Path file) throws IOException {
    if (tried.add(file) && storage.exists(file)) {
      Manifest manifest = ManifestFile.read(storage, file);
      layouts.add(manifest.layout());
      for (OutputFile entry : manifest.files()) {
        listed.put(
            PathNames.child(file.getParent(), entry.path()), new Entry(entry, manifest.layout()));
      }
    }
  }
}
