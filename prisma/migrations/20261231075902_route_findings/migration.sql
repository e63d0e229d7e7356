-- AlterEnum
ALTER TYPE "EventKind" ADD VALUE 'rescheduled';

-- AlterTable
ALTER TABLE "Finding" ADD COLUMN     "daysLeft" INTEGER,
ADD COLUMN     "dueAt" TIMESTAMPTZ(3),
ADD COLUMN     "isHandPicked" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "ownerEmails" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "root" JSONB;

-- AlterTable
ALTER TABLE "FindingTally" ADD COLUMN     "dueAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "FindingEvent" ADD COLUMN     "dueAt" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "OwnerGroups" (
    "catalogId" TEXT NOT NULL,
    "members" JSONB NOT NULL,

    CONSTRAINT "OwnerGroups_pkey" PRIMARY KEY ("catalogId")
);

-- CreateTable
CREATE TABLE "Comment" (
    "id" SERIAL NOT NULL,
    "catalogId" TEXT NOT NULL,
    "findingId" TEXT,
    "reviewId" TEXT,
    "authorId" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "mentions" TEXT[],
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "removedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Comment_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Comment_catalogId_findingId_idx" ON "Comment"("catalogId", "findingId");

-- CreateIndex
CREATE INDEX "Comment_reviewId_idx" ON "Comment"("reviewId");

-- CreateIndex
CREATE INDEX "Comment_mentions_idx" ON "Comment" USING GIN ("mentions");

-- CreateIndex
CREATE INDEX "Finding_catalogId_dueAt_idx" ON "Finding"("catalogId", "dueAt");

-- AddForeignKey
ALTER TABLE "OwnerGroups" ADD CONSTRAINT "OwnerGroups_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Comment" ADD CONSTRAINT "Comment_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Comment" ADD CONSTRAINT "Comment_catalogId_findingId_fkey" FOREIGN KEY ("catalogId", "findingId") REFERENCES "Finding"("catalogId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Comment" ADD CONSTRAINT "Comment_reviewId_fkey" FOREIGN KEY ("reviewId") REFERENCES "Review"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- The tally counts by due date too. A row without one keeps its key, and no key depends on the session's time zone.
CREATE OR REPLACE FUNCTION tally_findings() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  facets CONSTANT text :=
    '"catalogId", status, accepted, severity, detector, platforms, domains, environments, owners, "assigneeId"';
  added CONSTANT text := format('SELECT %s, "dueAt", 1 AS change FROM added', facets);
  removed CONSTANT text := format('SELECT %s, "dueAt", -1 AS change FROM removed', facets);
  changed integer;
BEGIN
  EXECUTE format(
    'INSERT INTO "FindingTally" (key, amount, %1$s, "dueAt")
     SELECT md5(concat(ROW(%1$s), extract(epoch FROM "dueAt")::bigint)), sum(change), %1$s, "dueAt"
     FROM (%2$s) AS changes GROUP BY %1$s, "dueAt" HAVING sum(change) <> 0
     ON CONFLICT ("catalogId", key) DO UPDATE SET amount = "FindingTally".amount + excluded.amount',
    facets,
    CASE TG_OP WHEN 'INSERT' THEN added WHEN 'DELETE' THEN removed ELSE added || ' UNION ALL ' || removed END);
  GET DIAGNOSTICS changed = ROW_COUNT;
  IF changed > 0 AND TG_OP <> 'INSERT' THEN
    DELETE FROM "FindingTally" WHERE amount = 0;
  END IF;
  RETURN NULL;
END $$;

-- Until now only people assigned and unassigned findings, unless the assignee left.
UPDATE "Finding" f SET "isHandPicked" = true
FROM (SELECT DISTINCT ON ("catalogId", "findingId") * FROM "FindingEvent"
  WHERE kind IN ('assigned', 'unassigned') ORDER BY "catalogId", "findingId", id DESC) last
WHERE f."catalogId" = last."catalogId" AND f.id = last."findingId" AND (last.kind = 'assigned' OR last.note IS NULL);

-- A viewer could be given a finding, and can do nothing about one.
WITH released AS (
  UPDATE "Finding" f SET "assigneeId" = NULL, "isHandPicked" = false FROM "User" u
  WHERE u.id = f."assigneeId" AND u.role = 'viewer'
  RETURNING f."catalogId", f.id, f.headline ->> 'title' AS title, format('%s (%s) is a viewer.', u.name, u.email) AS note),
audited AS (
  INSERT INTO "AuditEntry" ("catalogId", actor, action, summary, reason, "policyVersion", "findingId")
  SELECT c.id, 'Lineament', 'unassigned', title, note, c."policyVersion", released.id
  FROM released JOIN "Catalog" c ON c.id = released."catalogId")
INSERT INTO "FindingEvent" ("catalogId", "findingId", kind, actor, note)
SELECT "catalogId", id, 'unassigned', 'Lineament', note FROM released;
