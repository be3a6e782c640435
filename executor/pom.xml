<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.fenceline</groupId>
    <artifactId>fenceline-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>fenceline-executor</artifactId>
  <description>Software queues, events and fences over a device.</description>

  <properties>
    <!-- Tries for each property of the random programs. -->
    <programs>3000</programs>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.fenceline</groupId>
      <artifactId>fenceline-queues</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fenceline</groupId>
      <artifactId>fenceline-device-model</artifactId>
    </dependency>
    <dependency>
      <groupId>com.lmax</groupId>
      <artifactId>disruptor</artifactId>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.13.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.fenceline</groupId>
      <artifactId>fenceline-device-kit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The proofs and the jcstress tests use the rig of these tests. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <forkCount>2</forkCount>
          <systemPropertyVariables>
            <jqwik.tries.default>${programs}</jqwik.tries.default>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <!-- The same scenarios again, with a fake of CUDA in place of the host device. -->
          <execution>
            <id>cuda-like</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <skip>${skipProofs}</skip>
              <excludedGroups>host-only,proof</excludedGroups>
              <reportNameSuffix>cuda-like</reportNameSuffix>
              <systemPropertyVariables>
                <cudaLike>true</cudaLike>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>stress</id>
      <properties>
        <programs>6000</programs>
        <!-- The classes that PIT mutates. -->
        <mutated>dev.fenceline.executor.core.*</mutated>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <configuration>
              <targetClasses>${mutated}</targetClasses>
              <!-- These two change only speed. -->
              <excludedClasses>*.Prefetcher,*.OwnerSpin</excludedClasses>
              <targetTests>dev.fenceline.executor.*Test</targetTests>
              <!-- A surviving mutant runs every test that covers it. These are slow, and test other packages. -->
              <excludedTestClasses>
                *.ClusterLaunchTest,*ConformanceTest,*.FailureLogTest,*.ForkJoinTest,*.FullStackTest,*.Future*Test,
                *.LiveWatchdogTest,*ThreadsTest,*.TimedProgramsTest
              </excludedTestClasses>
              <excludedGroups>lengthy</excludedGroups>
              <parseSurefireConfig>false</parseSurefireConfig>
              <parseSurefireArgLine>false</parseSurefireArgLine>
              <jvmArgs>
                <arg>-XX:TieredStopAtLevel=1</arg>
                <arg>-XX:+UseSerialGC</arg>
                <arg>-Xmx1g</arg>
                <!-- A hang that JUnit ends costs no new JVM: see StopSpinningThreads. -->
                <arg>-Djunit.jupiter.execution.timeout.default=2s</arg>
                <arg>-Djunit.jupiter.execution.timeout.thread.mode.default=SEPARATE_THREAD</arg>
                <arg>-Djunit.jupiter.extensions.autodetection.enabled=true</arg>
                <arg>-Dpatience=2</arg>
                <arg>-Djqwik.tries.default=50</arg>
                <arg>-Djqwik.shrinking.default=OFF</arg>
              </jvmArgs>
              <threads>3</threads>
              <timeoutConstant>5000</timeoutConstant>
              <timeoutFactor>2</timeoutFactor>
              <outputFormats>HTML,CSV</outputFormats>
            </configuration>
            <executions>
              <execution>
                <phase>verify</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
