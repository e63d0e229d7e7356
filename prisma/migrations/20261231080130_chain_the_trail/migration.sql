-- DropForeignKey
ALTER TABLE "AuditEntry" DROP CONSTRAINT "AuditEntry_catalogId_fkey";

-- DropForeignKey
ALTER TABLE "AuditEntry" DROP CONSTRAINT "AuditEntry_approvalId_fkey";

-- DropIndex
DROP INDEX "AuditEntry_catalogId_id_idx";

-- AlterTable
ALTER TABLE "AuditEntry" ADD COLUMN     "hash" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "position" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "previousHash" TEXT;

-- The stored entries step aside, to come back through the trigger below.
CREATE TEMPORARY TABLE unchained AS TABLE "AuditEntry";
TRUNCATE "AuditEntry";

-- CreateTable
CREATE TABLE "RemovedCatalog" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "removedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "removedBy" TEXT NOT NULL,
    "unconfirmedApprovals" INTEGER[],

    CONSTRAINT "RemovedCatalog_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "AuditEntry_catalogId_position_key" ON "AuditEntry"("catalogId", "position");

-- Numbers a new entry, and chains it to the last of its trail. server/core/audit/entry-hash.ts has the same recipe.
-- A plan that was made while the table was small would read all of it for each entry of a bulk insert.
CREATE FUNCTION chain_audit_entry() RETURNS trigger LANGUAGE plpgsql SET enable_sort = off AS $$
BEGIN
  -- Writers of one trail take turns, and each then sees what the one before it committed.
  IF NEW."catalogId" = 'team' THEN
    PERFORM pg_advisory_xact_lock(hashtext('team trail'));
  ELSE
    PERFORM FROM "Catalog" WHERE id = NEW."catalogId" FOR NO KEY UPDATE;
    IF NOT FOUND THEN
      RAISE foreign_key_violation USING MESSAGE = 'An audit entry names a catalog that does not exist.';
    END IF;
  END IF;
  SELECT position, hash INTO NEW.position, NEW."previousHash"
  FROM "AuditEntry" WHERE "catalogId" = NEW."catalogId" ORDER BY position DESC LIMIT 1;
  NEW.position := coalesce(NEW.position, 0) + 1;
  NEW.hash := encode(sha256(convert_to(jsonb_build_array(
    NEW."previousHash", NEW."catalogId", NEW.position, NEW.id,
    to_char(NEW.at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'),
    NEW.actor, NEW.action, NEW.summary, NEW.reason, NEW."policyVersion", NEW."findingId", NEW."approvalId", NEW.receipt
  )::text, 'UTF8')), 'hex');
  RETURN NEW;
END $$;

CREATE TRIGGER chain_inserted BEFORE INSERT ON "AuditEntry" FOR EACH ROW EXECUTE FUNCTION chain_audit_entry();

CREATE FUNCTION keep_audit_entries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'An audit entry is never changed or deleted.';
END $$;

CREATE TRIGGER keep_entries BEFORE UPDATE OR DELETE OR TRUNCATE ON "AuditEntry"
  FOR EACH STATEMENT EXECUTE FUNCTION keep_audit_entries();

INSERT INTO "AuditEntry" SELECT * FROM unchained ORDER BY id;
INSERT INTO "AuditEntry" ("catalogId", at, actor, action, summary, "policyVersion")
SELECT 'team', at, actor, 'team', summary, 0 FROM "TeamEvent" ORDER BY id;
DROP TABLE unchained, "TeamEvent";

-- Each trail says for itself that its earlier entries were not chained when they were made.
INSERT INTO "AuditEntry" ("catalogId", actor, action, summary, reason, "policyVersion")
SELECT "catalogId", 'Lineament', 'chained', 'Gave hashes to the entries before this one',
  'An earlier release stored them without hashes, so a change made to them before now would not show.',
  coalesce((SELECT "policyVersion" FROM "Catalog" WHERE id = "catalogId"), 0)
FROM "AuditEntry" GROUP BY "catalogId" ORDER BY "catalogId";
