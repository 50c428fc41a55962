-- Runs one batch of operations on one bucket. Script.java joins the files of this folder into one script, and gives
-- them 'require'. Redis runs the script anew for each call, so a file is loaded only when the batch needs it.
--
-- ARGV: the seven settings that bucket.lua reads, then six values for each operation: its name as FILE.FUNCTION, the
-- field that it works on, a claim's field, and three more arguments.
-- Reply: the time, the term if it was checked, the notification for the caller, then one answer for each operation.
-- An answer that is a string is an error.

local bucket, guard, uncontended = require('bucket'), require('guard'), require('uncontended')
local FIRST, STRIDE = 8, 6

local fields = { 'format', 'marker' }
for i = FIRST + 1, #ARGV, STRIDE do
  fields[#fields + 1] = ARGV[i]
end
bucket.prefetch(fields)

local format = bucket.get('format')
if format and format ~= bucket.FORMAT then
  return { err = 'OTHERFORMAT ' .. format }
end

local records -- Stays nil for as long as every operation is uncontended.

local function perform(operation, field, ...)
  local answer = not (records and records.isLoaded(field)) and uncontended(operation, field, ...)
  if answer then
    return answer
  end
  records = require('records')
  local file, name = string.match(operation, '(%a+)%.(%a+)')
  return require(file)[name](field, ...)
end

local reply = { bucket.now, '', '' }
for i = FIRST, #ARGV, STRIDE do
  local ok, answer = pcall(perform, unpack(ARGV, i, i + STRIDE - 1))
  if bucket.refusal then
    return { err = bucket.refusal }
  end
  -- One damaged record must not stop the other operations of the batch.
  reply[#reply + 1] = ok and answer or tostring(type(answer) == 'table' and answer.err or answer)
end

reply[2] = guard.save()
if records then
  records.save()
end
local failure = bucket.flush()
if records and not failure then
  reply[3] = records.notifyClients(reply[2])
end
return failure or reply
