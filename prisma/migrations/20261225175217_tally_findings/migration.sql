-- Keeps FindingTally in step with Finding, whatever changes it. Prisma's schema cannot hold a trigger.
CREATE FUNCTION tally_findings() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  facets CONSTANT text :=
    '"catalogId", status, accepted, severity, detector, platforms, domains, environments, owners, "assigneeId"';
  added CONSTANT text := format('SELECT %s, 1 AS change FROM added', facets);
  removed CONSTANT text := format('SELECT %s, -1 AS change FROM removed', facets);
  changed integer;
BEGIN
  EXECUTE format(
    'INSERT INTO "FindingTally" (key, amount, %1$s)
     SELECT md5(ROW(%1$s)::text), sum(change), %1$s FROM (%2$s) AS changes GROUP BY %1$s HAVING sum(change) <> 0
     ON CONFLICT ("catalogId", key) DO UPDATE SET amount = "FindingTally".amount + excluded.amount',
    facets,
    CASE TG_OP WHEN 'INSERT' THEN added WHEN 'DELETE' THEN removed ELSE added || ' UNION ALL ' || removed END);
  GET DIAGNOSTICS changed = ROW_COUNT;
  IF changed > 0 AND TG_OP <> 'INSERT' THEN
    DELETE FROM "FindingTally" WHERE amount = 0;
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER tally_inserted AFTER INSERT ON "Finding"
  REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION tally_findings();
CREATE TRIGGER tally_updated AFTER UPDATE ON "Finding"
  REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION tally_findings();
CREATE TRIGGER tally_deleted AFTER DELETE ON "Finding"
  REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION tally_findings();
