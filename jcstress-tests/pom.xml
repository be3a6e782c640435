<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.fenceline</groupId>
    <artifactId>fenceline-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>fenceline-jcstress-tests</artifactId>
  <description>Memory-model tests of the shipped classes. Not published.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <!-- Short strides keep a test's executor in the cache, where its races are tightest. -->
    <jcstress.common>-m quick -pth false -strideSize 16 -strideCount 2</jcstress.common>
    <!-- The default compiler alone. The stress profile adds the interpreter, C1 and a C2 that shuffles its code. -->
    <jcstress.oneVm>${jcstress.common} -sc false -jvmArgs -XX:+TieredCompilation</jcstress.oneVm>
    <!-- One test each of order, visibility, waking, cancelling and closing. The proofs profile runs all. -->
    <jcstress.short>OrderWithinAQueue|VisibleAcrossAWait|NoCommandIsLeftBehind|CancelAgainstRun|EnqueueAgainstClose</jcstress.short>
    <jcstress.options>${jcstress.oneVm} -time 100 -t ${jcstress.short}</jcstress.options>
    <skipTests>false</skipTests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.fenceline</groupId>
      <artifactId>fenceline-executor</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fenceline</groupId>
      <artifactId>fenceline-executor</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>dev.fenceline</groupId>
      <artifactId>fenceline-device-model</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>dev.fenceline</groupId>
      <artifactId>fenceline-proofs</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jcstress</groupId>
      <artifactId>jcstress-core</artifactId>
      <version>${jcstress.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jcstress</groupId>
              <artifactId>jcstress-core</artifactId>
              <version>${jcstress.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>integration-test</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${skipTests}</skip>
              <workingDirectory>${project.build.directory}</workingDirectory>
              <commandlineArgs>-classpath %classpath dev.fenceline.stress.StressRun ${jcstress.options}</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>proofs</id>
      <properties>
        <jcstress.options>${jcstress.oneVm} -time 500</jcstress.options>
      </properties>
    </profile>
    <profile>
      <id>stress</id>
      <properties>
        <jcstress.options>${jcstress.common} -sc false -iters 1 -time 800</jcstress.options>
      </properties>
    </profile>
  </profiles>
</project>
