-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "CatalogKind" AS ENUM ('datahub', 'export', 'demo');

-- CreateEnum
CREATE TYPE "ScanStatus" AS ENUM ('queued', 'running', 'succeeded', 'failed', 'cancelled');

-- CreateEnum
CREATE TYPE "Severity" AS ENUM ('critical', 'high', 'medium', 'low');

-- CreateEnum
CREATE TYPE "FindingStatus" AS ENUM ('open', 'regressed', 'dismissed', 'resolved');

-- CreateEnum
CREATE TYPE "EventKind" AS ENUM ('opened', 'worsened', 'regressed', 'resolved', 'dismissed', 'expired', 'reopened', 'accepted', 'assigned', 'unassigned');

-- CreateEnum
CREATE TYPE "ApprovalKind" AS ENUM ('approval', 'undo', 'closing', 'bookkeeping');

-- CreateEnum
CREATE TYPE "WriteStatus" AS ENUM ('pending', 'confirmed', 'failed');

-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('verified', 'ineffective', 'regressed');

-- CreateEnum
CREATE TYPE "ReviewStatus" AS ENUM ('saved', 'held', 'ready');

-- CreateEnum
CREATE TYPE "WebhookKind" AS ENUM ('webhook', 'slack');

-- CreateEnum
CREATE TYPE "DeliveryStatus" AS ENUM ('pending', 'delivered', 'failed');

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('viewer', 'approver', 'admin');

-- CreateTable
CREATE TABLE "Catalog" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" "CatalogKind" NOT NULL,
    "url" TEXT,
    "webUrl" TEXT,
    "sealedToken" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "createdBy" TEXT NOT NULL,
    "policy" JSONB,
    "policyVersion" INTEGER NOT NULL DEFAULT 0,
    "changedAt" TIMESTAMPTZ(3),
    "autoAppliedScanId" INTEGER,
    "writerId" TEXT,

    CONSTRAINT "Catalog_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Scan" (
    "id" SERIAL NOT NULL,
    "catalogId" TEXT NOT NULL,
    "status" "ScanStatus" NOT NULL DEFAULT 'queued',
    "actor" TEXT NOT NULL,
    "isFollowUp" BOOLEAN NOT NULL DEFAULT false,
    "fileIds" TEXT[],
    "progress" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "activity" TEXT,
    "error" TEXT,
    "queuedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMPTZ(3),
    "snapshotId" TEXT,
    "summary" JSONB,
    "counts" JSONB,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "workerId" TEXT,

    CONSTRAINT "Scan_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Blob" (
    "id" TEXT NOT NULL,
    "catalogId" TEXT,
    "name" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Blob_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BlobChunk" (
    "blobId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "BlobChunk_pkey" PRIMARY KEY ("blobId","position")
);

-- CreateTable
CREATE TABLE "Finding" (
    "catalogId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "aliasIds" TEXT[],
    "detector" TEXT NOT NULL,
    "severity" "Severity" NOT NULL,
    "score" DOUBLE PRECISION NOT NULL,
    "asset" TEXT NOT NULL,
    "columns" TEXT[],
    "extent" TEXT[],
    "traced" TEXT[],
    "subjects" TEXT[],
    "assets" TEXT[],
    "platforms" TEXT[],
    "domains" TEXT[],
    "environments" TEXT[],
    "owners" TEXT[],
    "searchText" TEXT NOT NULL,
    "headline" JSONB NOT NULL,
    "detail" JSONB NOT NULL,
    "proposal" JSONB NOT NULL,
    "memory" JSONB,
    "status" "FindingStatus" NOT NULL,
    "accepted" BOOLEAN NOT NULL DEFAULT false,
    "dismissal" JSONB,
    "dismissedUntil" TIMESTAMPTZ(3),
    "assigneeId" TEXT,
    "firstSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "lastSeenScanId" INTEGER NOT NULL,
    "digest" TEXT NOT NULL,

    CONSTRAINT "Finding_pkey" PRIMARY KEY ("catalogId","id")
);

-- CreateTable
CREATE TABLE "FindingTally" (
    "catalogId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "status" "FindingStatus" NOT NULL,
    "accepted" BOOLEAN NOT NULL,
    "severity" "Severity" NOT NULL,
    "detector" TEXT NOT NULL,
    "platforms" TEXT[],
    "domains" TEXT[],
    "environments" TEXT[],
    "owners" TEXT[],
    "assigneeId" TEXT,
    "amount" INTEGER NOT NULL,

    CONSTRAINT "FindingTally_pkey" PRIMARY KEY ("catalogId","key")
);

-- CreateTable
CREATE TABLE "FindingEvent" (
    "id" SERIAL NOT NULL,
    "catalogId" TEXT NOT NULL,
    "findingId" TEXT NOT NULL,
    "scanId" INTEGER,
    "kind" "EventKind" NOT NULL,
    "actor" TEXT NOT NULL,
    "note" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "FindingEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Approval" (
    "id" SERIAL NOT NULL,
    "catalogId" TEXT NOT NULL,
    "findingId" TEXT,
    "kind" "ApprovalKind" NOT NULL,
    "fix" TEXT,
    "title" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "places" TEXT[],
    "status" "WriteStatus" NOT NULL DEFAULT 'pending',
    "verdict" "Verdict",
    "undoesId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Approval_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Write" (
    "id" SERIAL NOT NULL,
    "approvalId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "change" JSONB NOT NULL,
    "status" "WriteStatus" NOT NULL DEFAULT 'pending',
    "isOurs" BOOLEAN NOT NULL DEFAULT false,
    "isReleased" BOOLEAN NOT NULL DEFAULT false,
    "error" TEXT,

    CONSTRAINT "Write_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "LocalChange" (
    "id" SERIAL NOT NULL,
    "catalogId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "entity" TEXT NOT NULL,
    "change" JSONB NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "LocalChange_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" SERIAL NOT NULL,
    "catalogId" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "reason" TEXT,
    "policyVersion" INTEGER NOT NULL,
    "findingId" TEXT,
    "approvalId" INTEGER,
    "receipt" JSONB,

    CONSTRAINT "AuditEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Warehouse" (
    "catalogId" TEXT NOT NULL,
    "platform" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "sealedAddress" TEXT NOT NULL,

    CONSTRAINT "Warehouse_pkey" PRIMARY KEY ("catalogId","platform")
);

-- CreateTable
CREATE TABLE "Measurement" (
    "id" SERIAL NOT NULL,
    "catalogId" TEXT NOT NULL,
    "asset" TEXT NOT NULL,
    "question" JSONB NOT NULL,
    "query" TEXT NOT NULL,
    "source" TEXT,
    "counts" JSONB,
    "error" TEXT,
    "comparison" JSONB,
    "chosen" INTEGER,
    "actor" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Measurement_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Review" (
    "id" TEXT NOT NULL,
    "catalogId" TEXT NOT NULL,
    "headline" JSONB NOT NULL,
    "view" JSONB NOT NULL,
    "status" "ReviewStatus" NOT NULL,
    "scanId" INTEGER NOT NULL,
    "policyVersion" INTEGER NOT NULL,
    "actor" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "judgedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Review_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DbtProject" (
    "catalogId" TEXT NOT NULL,
    "settings" JSONB NOT NULL,

    CONSTRAINT "DbtProject_pkey" PRIMARY KEY ("catalogId")
);

-- CreateTable
CREATE TABLE "FixBuild" (
    "id" SERIAL NOT NULL,
    "catalogId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "request" JSONB NOT NULL,
    "outcome" JSONB,
    "actor" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "heartbeatAt" TIMESTAMPTZ(3),
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "FixBuild_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "LanguageModel" (
    "catalogId" TEXT NOT NULL,
    "settings" JSONB NOT NULL,
    "sealedKey" TEXT,

    CONSTRAINT "LanguageModel_pkey" PRIMARY KEY ("catalogId")
);

-- CreateTable
CREATE TABLE "AssistantReceipt" (
    "id" SERIAL NOT NULL,
    "catalogId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "job" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "outcome" TEXT NOT NULL,
    "tokens" INTEGER NOT NULL,
    "receipt" JSONB NOT NULL,
    "actor" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "AssistantReceipt_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ScanSchedule" (
    "catalogId" TEXT NOT NULL,
    "cron" TEXT NOT NULL,
    "timeZone" TEXT NOT NULL,
    "nextRunAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ScanSchedule_pkey" PRIMARY KEY ("catalogId")
);

-- CreateTable
CREATE TABLE "Webhook" (
    "id" TEXT NOT NULL,
    "catalogId" TEXT NOT NULL,
    "kind" "WebhookKind" NOT NULL,
    "label" TEXT NOT NULL,
    "sealedUrl" TEXT NOT NULL,
    "sealedSecret" TEXT,
    "leastSeverity" "Severity" NOT NULL,
    "consoleUrl" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Webhook_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL,
    "webhookId" TEXT NOT NULL,
    "message" JSONB NOT NULL,
    "status" "DeliveryStatus" NOT NULL DEFAULT 'pending',
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "nextAttemptAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "error" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL,
    "image" TEXT,
    "role" "Role" NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "token" TEXT NOT NULL,
    "ipAddress" TEXT,
    "userAgent" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "password" TEXT,
    "accessToken" TEXT,
    "refreshToken" TEXT,
    "idToken" TEXT,
    "accessTokenExpiresAt" TIMESTAMPTZ(3),
    "refreshTokenExpiresAt" TIMESTAMPTZ(3),
    "scope" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Verification" (
    "id" TEXT NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Verification_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Invitation" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "email" TEXT,
    "role" "Role",
    "inviterId" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Invitation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ApiToken" (
    "id" TEXT NOT NULL,
    "ownerId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "ending" TEXT NOT NULL,
    "scopes" TEXT[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3),
    "lastUsedAt" TIMESTAMPTZ(3),

    CONSTRAINT "ApiToken_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SignInAttempts" (
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "endsAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SignInAttempts_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "TeamEvent" (
    "id" SERIAL NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "actor" TEXT NOT NULL,
    "summary" TEXT NOT NULL,

    CONSTRAINT "TeamEvent_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Scan_catalogId_id_idx" ON "Scan"("catalogId", "id");

-- CreateIndex
CREATE INDEX "Scan_status_idx" ON "Scan"("status");

-- CreateIndex
CREATE INDEX "Finding_catalogId_status_accepted_score_id_idx" ON "Finding"("catalogId", "status", "accepted", "score" DESC, "id");

-- CreateIndex
CREATE INDEX "Finding_catalogId_dismissedUntil_idx" ON "Finding"("catalogId", "dismissedUntil");

-- CreateIndex
CREATE INDEX "Finding_assigneeId_idx" ON "Finding"("assigneeId");

-- CreateIndex
CREATE INDEX "Finding_assets_idx" ON "Finding" USING GIN ("assets");

-- CreateIndex
CREATE INDEX "FindingEvent_catalogId_findingId_idx" ON "FindingEvent"("catalogId", "findingId");

-- CreateIndex
CREATE INDEX "FindingEvent_scanId_idx" ON "FindingEvent"("scanId");

-- CreateIndex
CREATE UNIQUE INDEX "Approval_undoesId_key" ON "Approval"("undoesId");

-- CreateIndex
CREATE INDEX "Approval_catalogId_findingId_idx" ON "Approval"("catalogId", "findingId");

-- CreateIndex
CREATE INDEX "Approval_status_idx" ON "Approval"("status");

-- CreateIndex
CREATE UNIQUE INDEX "Approval_catalogId_fingerprint_key" ON "Approval"("catalogId", "fingerprint");

-- CreateIndex
CREATE INDEX "Write_approvalId_idx" ON "Write"("approvalId");

-- CreateIndex
CREATE INDEX "Write_key_idx" ON "Write"("key");

-- CreateIndex
CREATE INDEX "LocalChange_entity_idx" ON "LocalChange" USING HASH ("entity");

-- CreateIndex
CREATE UNIQUE INDEX "LocalChange_catalogId_key_key" ON "LocalChange"("catalogId", "key");

-- CreateIndex
CREATE INDEX "AuditEntry_catalogId_id_idx" ON "AuditEntry"("catalogId", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_approvalId_idx" ON "AuditEntry"("approvalId");

-- CreateIndex
CREATE INDEX "Measurement_catalogId_id_idx" ON "Measurement"("catalogId", "id");

-- CreateIndex
CREATE INDEX "Review_catalogId_createdAt_idx" ON "Review"("catalogId", "createdAt");

-- CreateIndex
CREATE INDEX "FixBuild_catalogId_key_idx" ON "FixBuild"("catalogId", "key");

-- CreateIndex
CREATE INDEX "AssistantReceipt_catalogId_id_idx" ON "AssistantReceipt"("catalogId", "id");

-- CreateIndex
CREATE INDEX "AssistantReceipt_catalogId_key_idx" ON "AssistantReceipt"("catalogId", "key");

-- CreateIndex
CREATE INDEX "AssistantReceipt_catalogId_subject_idx" ON "AssistantReceipt"("catalogId", "subject");

-- CreateIndex
CREATE INDEX "Webhook_catalogId_idx" ON "Webhook"("catalogId");

-- CreateIndex
CREATE INDEX "Delivery_webhookId_createdAt_idx" ON "Delivery"("webhookId", "createdAt");

-- CreateIndex
CREATE INDEX "Delivery_status_nextAttemptAt_idx" ON "Delivery"("status", "nextAttemptAt");

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "Session_token_key" ON "Session"("token");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE INDEX "Account_userId_idx" ON "Account"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Account_providerId_accountId_key" ON "Account"("providerId", "accountId");

-- CreateIndex
CREATE INDEX "Verification_identifier_idx" ON "Verification"("identifier");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_hash_key" ON "Invitation"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_email_key" ON "Invitation"("email");

-- CreateIndex
CREATE UNIQUE INDEX "ApiToken_hash_key" ON "ApiToken"("hash");

-- CreateIndex
CREATE INDEX "ApiToken_ownerId_idx" ON "ApiToken"("ownerId");

-- AddForeignKey
ALTER TABLE "Scan" ADD CONSTRAINT "Scan_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Blob" ADD CONSTRAINT "Blob_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BlobChunk" ADD CONSTRAINT "BlobChunk_blobId_fkey" FOREIGN KEY ("blobId") REFERENCES "Blob"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FindingEvent" ADD CONSTRAINT "FindingEvent_catalogId_findingId_fkey" FOREIGN KEY ("catalogId", "findingId") REFERENCES "Finding"("catalogId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FindingEvent" ADD CONSTRAINT "FindingEvent_scanId_fkey" FOREIGN KEY ("scanId") REFERENCES "Scan"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Approval" ADD CONSTRAINT "Approval_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Approval" ADD CONSTRAINT "Approval_catalogId_findingId_fkey" FOREIGN KEY ("catalogId", "findingId") REFERENCES "Finding"("catalogId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Approval" ADD CONSTRAINT "Approval_undoesId_fkey" FOREIGN KEY ("undoesId") REFERENCES "Approval"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Write" ADD CONSTRAINT "Write_approvalId_fkey" FOREIGN KEY ("approvalId") REFERENCES "Approval"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LocalChange" ADD CONSTRAINT "LocalChange_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AuditEntry" ADD CONSTRAINT "AuditEntry_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AuditEntry" ADD CONSTRAINT "AuditEntry_approvalId_fkey" FOREIGN KEY ("approvalId") REFERENCES "Approval"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Warehouse" ADD CONSTRAINT "Warehouse_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Measurement" ADD CONSTRAINT "Measurement_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Review" ADD CONSTRAINT "Review_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DbtProject" ADD CONSTRAINT "DbtProject_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FixBuild" ADD CONSTRAINT "FixBuild_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LanguageModel" ADD CONSTRAINT "LanguageModel_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AssistantReceipt" ADD CONSTRAINT "AssistantReceipt_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ScanSchedule" ADD CONSTRAINT "ScanSchedule_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Webhook" ADD CONSTRAINT "Webhook_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "Webhook"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Account" ADD CONSTRAINT "Account_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Invitation" ADD CONSTRAINT "Invitation_inviterId_fkey" FOREIGN KEY ("inviterId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiToken" ADD CONSTRAINT "ApiToken_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;
