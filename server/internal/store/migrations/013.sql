-- Release 0.2 made labels of all of a seed table's columns, passwords included.
WITH secret(part) AS (VALUES
  ('passwor'), ('passphrase'), ('passcode'), ('passwd'), (' pw '), (' pwd '), (' secret '), ('credential'),
  ('api key'), ('apikey'), ('access token'), ('kennwort'), ('mot de passe'), ('contraseña'), (' senha '), ('wachtwoord'))
UPDATE labels SET labels = (SELECT json_group_object(key, value) FROM json_each(labels.labels)
    WHERE NOT EXISTS (SELECT 1 FROM secret WHERE instr(' ' || replace(replace(key, '_', ' '), '-', ' ') || ' ', part)))
  WHERE labels LIKE '{"%'
