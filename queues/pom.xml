<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.fenceline</groupId>
    <artifactId>fenceline-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>fenceline-queues</artifactId>
  <description>Rings, counters, the doorbell and waiting. Internal to Fenceline.</description>

  <properties>
    <!-- It is no API, so a plain method needs no comment. -->
    <doclint>all,-missing</doclint>
  </properties>
</project>
