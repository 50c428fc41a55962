-- The fast path, for a name that is free or has only one claim. That claim is granted, and is kept in the name's own
-- record: the byte 1, capacity, weight, deadline, grant number, since when, the claim's field and its label.
--
-- The function takes the same arguments as the operations of claims.lua, and gives the same answers. It returns nil if
-- the operation needs the name's queue.

local bucket, guard = require('bucket'), require('guard')
local now, deadline = bucket.now, bucket.now + bucket.lease
local SINGLE = '<Bdddddss'

return function(operation, name, id, weight, capacity, label)
  local bytes = bucket.get(name)
  if not bytes then
    if (operation == 'claims.queue' or operation == 'claims.try') and guard.pauseLeft() == 0 then
      local grant = guard.nextGrant()
      bucket.set(name, struct.pack(SINGLE, 1, capacity, weight, deadline, grant, now, id, label))
      return grant
    end
  elseif (operation == 'claims.release' or operation == 'claims.renew') and string.byte(bytes) == 1 then
    local _, oldCapacity, oldWeight, oldDeadline, grant, since, holder = struct.unpack(SINGLE, bytes)
    if holder == id and operation == 'claims.release' then
      bucket.set(name, nil)
      return 0
    elseif holder == id and oldDeadline > now then
      guard.pauseLeft()
      weight = math.min(weight, oldWeight)
      bucket.set(name, struct.pack(SINGLE, 1, oldCapacity, weight, deadline, grant, since, id, label))
      return grant
    end
  end
end
