<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.baton</groupId>
    <artifactId>baton-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>baton-terminal</artifactId>
  <name>Baton terminal output</name>
  <description>Tables, progress bars and colour for the project's commands</description>

  <properties>
    <module.name>dev.baton.terminal</module.name>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
