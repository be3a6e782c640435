package dev.fenceline.proofs.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The module descriptors hold the order of the modules. These rules hold what lies within it. */
class LayeringTest {
  private static final String EXECUTOR = "dev.fenceline.executor";
  private static final String DEVICE = "dev.fenceline.device";
  private static final Set<String> EXPORTED =
      Set.of(
          EXECUTOR,
          EXECUTOR + ".graph",
          EXECUTOR + ".keyed",
          EXECUTOR + ".memory",
          EXECUTOR + ".scope",
          DEVICE,
          DEVICE + ".clock",
          DEVICE + ".cluster",
          DEVICE + ".host",
          DEVICE + ".kit",
          DEVICE + ".opencl",
          DEVICE + ".sed");

  /** An export can never be taken back, so a new one must be written here too. */
  @Test
  void theModulesExportThesePackagesAlone() {
    assertThat(Shipped.exportsToAll()).containsExactlyInAnyOrderElementsOf(EXPORTED);
  }

  /** The warm-up rehearses on a scratch host device. */
  @Test
  void theExecutorKnowsDevicesThroughTheirInterfaceAlone() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("queues")
        .definedBy("dev.fenceline.queues")
        .layer("interface")
        .definedBy(DEVICE, DEVICE + ".clock")
        .layer("devices")
        .definedBy(DEVICE + ".host", DEVICE + ".sed", DEVICE + ".cluster", DEVICE + ".opencl")
        .layer("executor")
        .definedBy(EXECUTOR + "..")
        .whereLayer("queues")
        .mayNotAccessAnyLayer()
        .whereLayer("interface")
        .mayOnlyAccessLayers("queues")
        .whereLayer("devices")
        .mayOnlyAccessLayers("queues", "interface")
        .whereLayer("executor")
        .mayOnlyAccessLayers("queues", "interface")
        .ignoreDependency(DEVICE + ".opencl.ClPools", EXECUTOR + ".memory.BufferPool")
        .ignoreDependency(EXECUTOR + ".WarmUp", DEVICE + ".host.HostDevice")
        .check(Shipped.ALL);
  }

  @Test
  void noDeviceKnowsAnother() {
    slices()
        .matching(DEVICE + ".(*)")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(alwaysTrue(), resideInAPackage(DEVICE + ".clock"))
        .check(Shipped.ALL);
  }

  @Test
  void thePackagesFormNoCycle() {
    slices().matching("dev.fenceline.(**)").should().beFreeOfCycles().check(Shipped.ALL);
  }

  @Test
  void exportedSignaturesNameOnlyExportedTypesAndTheJdk() {
    List<String> packages =
        Shipped.ALL.stream()
            .filter(LayeringTest::isExported)
            .flatMap(LayeringTest::typesInSignatures)
            .map(JavaClass::getBaseComponentType)
            .filter(type -> !type.isPrimitive())
            .map(JavaClass::getPackageName)
            .filter(name -> !name.startsWith("java."))
            .distinct()
            .toList();

    assertThat(packages).containsExactlyInAnyOrderElementsOf(EXPORTED);
  }

  private static boolean isExported(JavaClass type) {
    return EXPORTED.contains(type.getPackageName())
        && isVisible(type.getModifiers())
        && type.getEnclosingClass().map(LayeringTest::isExported).orElse(true);
  }

  private static Stream<JavaClass> typesInSignatures(JavaClass type) {
    Stream<JavaClass> ofMembers =
        type.getMembers().stream()
            .filter(member -> isVisible(member.getModifiers()))
            .map(JavaMember::getAllInvolvedRawTypes)
            .flatMap(Set::stream);
    return Stream.concat(ofMembers, type.getAllClassesSelfIsAssignableTo().stream());
  }

  private static boolean isVisible(Set<JavaModifier> modifiers) {
    return !Collections.disjoint(modifiers, Set.of(JavaModifier.PUBLIC, JavaModifier.PROTECTED));
  }
}
