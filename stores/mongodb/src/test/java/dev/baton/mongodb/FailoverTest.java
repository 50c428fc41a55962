package dev.baton.mongodb;

import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.records.MongoReplicaSet;
import dev.baton.testservers.records.Scenarios;
import org.junit.jupiter.api.Test;

@Needs(Program.MONGODB)
class FailoverTest {

    @Test
    void aHoldOutlastsAPrimaryThatIsCutOff() throws InterruptedException {
        try (MongoReplicaSet replicaSet = MongoReplicaSet.startWithPeerProxies()) {
            Scenarios.holdOutlastsFailover(
                    replicaSet, primary -> replicaSet.peersOf(primary).stall());
        }
    }
}
