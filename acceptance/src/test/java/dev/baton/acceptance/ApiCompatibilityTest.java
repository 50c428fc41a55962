package dev.baton.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.testservers.LastRelease;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.model.JApiField;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the public API with the last release. The changelog must name each break among its upgrade steps. */
class ApiCompatibilityTest {
    private static final List<String> MODULES =
            List.of("core", "stores/redis", "stores/jdbc", "stores/zookeeper", "spring", "testkit");
    private static final Pattern API = Pattern.compile(
            "dev\\.baton\\.((inspect|spi|redis|jdbc|zookeeper|spring)\\.)?[A-Z].*|.*StoreContract|.*\\.servers\\.Topology");

    @TempDir
    Path folder;

    @Test
    void everyBreakHasAnUpgradeStep() throws IOException {
        String changelog = Files.readString(Checkout.ROOT.resolve("CHANGELOG.md"));
        String unreleased = changelog.substring(0, changelog.indexOf("\n## " + LastRelease.VERSION));
        String steps = unreleased.substring(Math.max(0, unreleased.indexOf("### Upgrading")));
        List<JApiClass> types = compare();
        List<String> names =
                types.stream().map(JApiClass::getFullyQualifiedName).toList();
        List<JApiClass> api = types.stream()
                // A type that is nested in a package-private one is no API.
                .filter(type -> names.contains(type.getFullyQualifiedName().replaceFirst("\\$.*", "")))
                .filter(type -> API.matcher(type.getFullyQualifiedName()).matches())
                .filter(type -> type.getChangeStatus() != JApiChangeStatus.NEW)
                .toList();

        assertThat(api).extracting(JApiClass::getFullyQualifiedName).contains("dev.baton.Hold");
        assertThat(api.stream().flatMap(ApiCompatibilityTest::breaks).distinct())
                .as("breaks that CHANGELOG.md does not name")
                .filteredOn(name -> !Pattern.compile("`" + Pattern.quote(name) + "[`(.]")
                        .matcher(steps)
                        .find())
                .isEmpty();
    }

    /** Names the type if it is broken as a whole, or else each of its broken members. */
    private static Stream<String> breaks(JApiClass type) {
        String name = type.getFullyQualifiedName().replaceFirst(".*\\.", "").replace('$', '.');
        if (isBroken(type) || isBroken(type.getSuperclass())) {
            return Stream.of(name);
        }
        Stream<String> members = Stream.concat(
                Stream.concat(type.getMethods().stream(), type.getConstructors().stream())
                        .filter(member ->
                                member.getAccessModifier().getValueOld().matches("PUBLIC|PROTECTED"))
                        .filter(ApiCompatibilityTest::isBroken)
                        .map(JApiBehavior::getName),
                type.getFields().stream().filter(ApiCompatibilityTest::isBroken).map(JApiField::getName));
        // A new abstract method breaks only those who implement the interface, so its type is named once.
        boolean needsNewMethods = type.getClassType().getNewType().equals("INTERFACE")
                && type.getMethods().stream()
                        .anyMatch(method -> method.getChangeStatus() == JApiChangeStatus.NEW && isBroken(method));
        return Stream.concat(
                members.map(member ->
                        Character.isLowerCase(member.charAt(0)) && !member.contains(".") ? name + "." + member : name),
                needsNewMethods ? Stream.of(name) : Stream.empty());
    }

    private static boolean isBroken(JApiCompatibility element) {
        List<JApiCompatibilityChange> changes = element.getCompatibilityChanges();
        return changes.stream()
                .filter(change -> change.getType() != JApiCompatibilityChangeType.METHOD_ABSTRACT_NOW_DEFAULT)
                .anyMatch(change -> !change.isBinaryCompatible() || !change.isSourceCompatible());
    }

    private List<JApiClass> compare() throws IOException {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
        return new JarArchiveComparator(options)
                .compare(
                        LastRelease.jars().stream()
                                .map(jar -> new JApiCmpArchive(jar.toFile(), LastRelease.VERSION))
                                .toList(),
                        MODULES.stream()
                                .map(module -> new JApiCmpArchive(jarOf(module), "current"))
                                .toList());
    }

    private File jarOf(String module) {
        File jar = folder.resolve(module.replace('/', '-') + ".jar").toFile();
        String classes = Checkout.ROOT.resolve(module).resolve("target/classes").toString();
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "--create", "--file", jar.getPath(), "-C", classes, ".");
        return jar;
    }
}
