package dev.baton.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.testkit.Child;
import dev.baton.testkit.ChildJvm;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class OldClientTest extends OnOneServer {

    @Test
    void aZooKeeperClientBeforeVersion39IsRefusedWithTheVersionThatIsNeeded() {
        String classPath = Path.of("target", "dependency", "old-zookeeper.jar")
                + File.pathSeparator
                + System.getProperty("java.class.path");

        try (Child child = Child.start(ChildJvm.command(List.of("-cp", classPath), LockOnce.class.getName(), uri))) {
            assertThat(child.awaitExit()).isNotZero();
            assertThat(child.output()).contains("StoreSetupException", "version 3.9 or later", "3.8.4");
        }
    }
}
