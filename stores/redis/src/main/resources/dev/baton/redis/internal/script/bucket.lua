-- A bucket is one Redis hash, and each of its fields is one record. Writes are kept here until 'flush', so a batch
-- costs a few commands however many operations it has.
--
-- Times are in microseconds. They fit a double exactly, but '..' and tostring would keep only 14 of their digits.

local key, time = KEYS[1], redis.call('TIME')
local values = {} -- field -> its bytes, or false if it is absent
local dirty = {} -- field -> true if it must be written

-- 'unpack' cannot take more than a few thousand values.
local CHUNK = 2000

-- Returns the error reply, if there is one.
local function send(command, arguments)
  for first = 1, #arguments, CHUNK do
    local reply = redis.pcall(command, key, unpack(arguments, first, math.min(first + CHUNK - 1, #arguments)))
    if type(reply) == 'table' then
      return reply
    end
  end
end

return {
  FORMAT = '1',
  key = key,
  now = time[1] * 1000000 + time[2],

  clientId = ARGV[1],
  lease = ARGV[2] * 1000,
  guardMillis = ARGV[3] + 0,
  publishCommand = ARGV[4],
  guardsFailover = ARGV[5] == '1',
  -- The client follows this server's clock, but not through a jump. By that clock, it sent this batch at 'expectedNow',
  -- and knows that this server was still the primary at 'primaryUntil'. Both stay strings until they are needed.
  expectedNow = ARGV[6],
  primaryUntil = ARGV[7],

  -- An operation sets this to an error text to fail the whole batch. Nothing is written then.
  refusal = false,

  prefetch = function(fields)
    local found = redis.call('HMGET', key, unpack(fields))
    for i = 1, #fields do
      values[fields[i]] = found[i]
    end
  end,

  -- The caller passes 'known' if it has just read the field in another way.
  get = function(field, known)
    if values[field] == nil then
      values[field] = known or redis.call('HGET', key, field)
    end
    return values[field]
  end,

  -- Deletes the field if there are no bytes.
  set = function(field, bytes)
    values[field], dirty[field] = bytes or false, true
  end,

  -- Returns the error reply, if there is one.
  flush = function()
    local writes, deletions = {}, {}
    for field in pairs(dirty) do
      if values[field] then
        writes[#writes + 1], writes[#writes + 2] = field, values[field]
      else
        deletions[#deletions + 1] = field
      end
    end
    -- A full server refuses a script only if its first write can take memory. Locks must go on working then, and they
    -- take no more than their live claims need. So the second attempt first deletes a field that never exists.
    return send('HSET', writes) and (send('HDEL', { '' }) or send('HSET', writes)) or send('HDEL', deletions)
  end,
}
