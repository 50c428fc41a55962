-- The guard keeps a server that may have forgotten claims from granting, until all their holders have been told.
--
-- A server gets a new replication id each time it starts or is promoted. The time under one id is a term, and the
-- field 'marker' records the term in which the bucket was last written. If the marker is missing or has another id, a
-- new term begins with a pause.

local bucket = require('bucket')
local now, guardMillis = bucket.now, bucket.guardMillis
local MARKER = '<dddss'

-- The marker's content, and whether it must be written.
local termStart, recordedGuard, lastGrant, recordedId, term, changed
-- The time left in the pause. It is nil until an operation of this batch has checked the term.
local pause

local function refuse(reason)
  bucket.refusal = reason
  error(reason)
end

-- Reads the marker, and returns the server's replication id.
local function read()
  if not term then
    local bytes = bucket.get('marker')
    termStart, recordedGuard, lastGrant, recordedId, term = 0, guardMillis, 0, '', ''
    if bytes then
      termStart, recordedGuard, lastGrant, recordedId, term = struct.unpack(MARKER, bytes)
    end
  end
  local info = redis.call('INFO', 'replication')
  if not string.find(info, 'role:master', 1, true) then
    refuse('READONLY The server is a replica')
  end
  local _, at = string.find(info, 'master_replid:', 1, true)
  return string.sub(info, at + 1, at + 40)
end

-- The margin covers the time that other nodes take to hear of a forced failover.
local function pauseOfRecordedTerm()
  local length = (recordedGuard + math.min(recordedGuard / 10, 2000)) * 1000
  return recordedGuard == 0 and 0 or math.max(0, termStart + length - now)
end

return {
  -- Brings the marker up to the current term, and returns for how long nothing may be granted.
  pauseLeft = function()
    if not pause then
      local id = read()
      if recordedGuard ~= guardMillis then
        refuse('OTHERGUARD ' .. recordedGuard)
      elseif recordedId ~= id then
        bucket.set('format', bucket.FORMAT)
        termStart, recordedId, term, changed = now, id, string.format('%.8s.%.0f', id, now), true
      end
      pause = pauseOfRecordedTerm()
    end
    return pause
  end,

  -- Changes nothing. Returns the recorded guard time or -1, the start of the current term, and what is left of its pause.
  peek = function()
    local current = read() == recordedId
    return term == '' and -1 or recordedGuard, current and termStart or now, current and pauseOfRecordedTerm() or 0
  end,

  -- The clock keeps grant numbers rising when the counter was forgotten, and the counter when the clock steps back.
  -- Call 'pauseLeft' before this function or the next.
  nextGrant = function()
    lastGrant, changed = math.max(lastGrant + 1, now), true
    return lastGrant
  end,

  keepGrantsAbove = function(number)
    lastGrant, changed = math.max(lastGrant, number), true
  end,

  -- Returns the name of the term, or an empty string if no operation has checked it.
  save = function()
    if changed then
      bucket.set('marker', struct.pack(MARKER, termStart, recordedGuard, lastGrant, recordedId, term))
    end
    return pause and term or ''
  end,
}
