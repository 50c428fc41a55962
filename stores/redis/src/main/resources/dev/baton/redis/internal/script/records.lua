-- Decodes each field once for the whole batch, and encodes the changed records when the batch ends. A record is a
-- table with its 'field' and a function 'encode', which returns nil if the field is to be deleted.

local bucket = require('bucket')
local records = {}

local loaded = {} -- field -> its record
local changed = {} -- record -> true
local toNotify = {} -- the claims whose clients must hear of a grant or a revocation, each with its queue

function records.load(field, decode)
  loaded[field] = loaded[field] or decode(field, bucket.get(field))
  return loaded[field]
end

function records.isLoaded(field)
  return loaded[field] ~= nil
end

-- Adds a record that was decoded from the field of another. If one of the two changes, both are written.
function records.addTwin(record, original)
  loaded[record.field], record.twin, original.twin = record, original, record
end

function records.changed(record)
  changed[record], changed[record.twin or record] = true, true
end

function records.save()
  for record in pairs(changed) do
    bucket.set(record.field, record:encode())
  end
end

-- Returns the next cursor, and the fields of one page of the bucket.
function records.scan(cursor, pattern, count)
  local page, fields = redis.call('HSCAN', bucket.key, cursor, 'MATCH', pattern, 'COUNT', count), {}
  for i = 1, #page[2], 2 do
    fields[#fields + 1] = page[2][i]
    bucket.get(page[2][i], page[2][i + 1])
  end
  return page[1], fields
end

function records.notify(claim, queue)
  toNotify[#toNotify + 1] = { claim, queue }
end

-- Publishes one message to each client: the term, then for each claim its field and its grant number, or 0 for "ask
-- again". The last word has for each of these claims the number of waiters, with commas between them.
--
-- Returns the caller's own message, which then arrives even if publishing is denied. It is published too, because
-- processes that were cloned from one snapshot share a client id.
function records.notifyClients(term)
  local messages, own = {}, ''
  for _, pair in ipairs(toNotify) do
    local claim, queue = unpack(pair)
    if claim.weight > 0 then
      local client = string.match(claim.field, '^c([^-]*)')
      messages[client] = messages[client] or { term, waiting = {} }
      table.insert(messages[client], string.format('%s %.0f', claim.field, claim.revoked == 1 and 0 or claim.grant))
      table.insert(messages[client].waiting, queue.waiting)
    end
  end
  for client, words in pairs(messages) do
    local message = table.concat(words, ' ') .. ' ' .. table.concat(words.waiting, ',')
    redis.pcall(bucket.publishCommand, bucket.key .. ':' .. client, message)
    own = client == bucket.clientId and message or own
  end
  return own
end

return records
