import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeMirror;
import javax.tools.*;

/** Prints the rows of archls-truth from javac, for all sources below a folder. Libraries are taken from CLASSPATH. */
public class Truth {
  final SortedSet<String> rows = new TreeSet<>();
  /** The row's fields for each declaration that counts. */
  final Map<Element, String> declared = new HashMap<>();
  final Path root;
  final JavacTask task;
  final Trees trees;

  Truth(Path root) throws Exception {
    this.root = root;
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    List<Path> sources = Files.walk(root).filter(p -> p.toString().endsWith(".java") && !p.endsWith("module-info.java")).sorted().toList();
    // A library that is missing costs only the names that need it.
    List<String> options = List.of("-proc:none", "-encoding", "UTF-8", "--should-stop=ifError=FLOW");
    var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(sources);
    task = (JavacTask) compiler.getTask(null, null, diagnostic -> {}, options, null, files);
    trees = Trees.instance(task);
  }

  public static void main(String[] arguments) throws Exception {
    Truth truth = new Truth(Path.of(arguments[0]));
    Iterable<? extends CompilationUnitTree> units = truth.task.parse();
    truth.task.analyze();
    units.forEach(unit -> truth.new Declarations().scan(unit, truth.pathOf(unit)));
    units.forEach(unit -> truth.new Uses().scan(unit, truth.pathOf(unit)));
    truth.rows.forEach(System.out::println);
  }

  String pathOf(CompilationUnitTree unit) {
    return root.relativize(Path.of(unit.getSourceFile().toUri())).toString();
  }

  void add(String relation, Element element, String user) {
    if (declared.containsKey(element)) {
      rows.add(relation + "\t" + declared.get(element) + "\t" + user);
    }
  }

  class Declarations extends TreePathScanner<Void, String> {
    void declare(String kind, String path) {
      Element element = trees.getElement(getCurrentPath());
      if (element != null && element.getKind() != ElementKind.CONSTRUCTOR) {
        CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
        long line = unit.getLineMap().getLineNumber(trees.getSourcePositions().getStartPosition(unit, getCurrentPath().getLeaf()));
        declared.put(element, path + "\t" + line + "\t" + element.getSimpleName());
        rows.add("declares\t" + kind + "\t" + declared.get(element));
      }
    }

    @Override public Void visitClass(ClassTree tree, String path) {
      rows.add("file\t" + path);
      declare("type", path);
      return super.visitClass(tree, path);
    }

    @Override public Void visitMethod(MethodTree tree, String path) {
      declare("method", path);
      return null;
    }

    @Override public Void visitVariable(VariableTree tree, String path) {
      declare("field", path);
      return null;
    }

    @Override public Void visitBlock(BlockTree tree, String path) {
      return null;
    }
  }

  class Uses extends TreePathScanner<Void, String> {
    /** What the compiler wrote itself, as the type of a `var` or of an enum's constant, has no end. */
    void use(String path) {
      if (trees.getSourcePositions().getEndPosition(getCurrentPath().getCompilationUnit(), getCurrentPath().getLeaf()) >= 0) {
        add("uses", trees.getElement(getCurrentPath()), path);
      }
    }

    @Override public Void visitIdentifier(IdentifierTree tree, String path) {
      use(path);
      return null;
    }

    @Override public Void visitMemberSelect(MemberSelectTree tree, String path) {
      use(path);
      return super.visitMemberSelect(tree, path);
    }

    @Override public Void visitMemberReference(MemberReferenceTree tree, String path) {
      use(path);
      return super.visitMemberReference(tree, path);
    }

    @Override public Void visitClass(ClassTree tree, String path) {
      if (trees.getElement(getCurrentPath()) instanceof TypeElement type) {
        addSupertypes(type, type.asType(), path);
      }
      return super.visitClass(tree, path);
    }

    void addSupertypes(TypeElement type, TypeMirror of, String path) {
      for (TypeMirror above : task.getTypes().directSupertypes(of)) {
        if (task.getTypes().asElement(above) instanceof TypeElement supertype && declared.containsKey(supertype)) {
          add("implements", supertype, path);
          for (Element own : type.getEnclosedElements()) {
            for (Element inherited : supertype.getEnclosedElements()) {
              if (own instanceof ExecutableElement a && inherited instanceof ExecutableElement b && task.getElements().overrides(a, b, type)) {
                add("implements", b, path);
              }
            }
          }
          addSupertypes(type, above, path);
        }
      }
    }
  }
}
