-- AlterEnum
ALTER TYPE "WebhookKind" ADD VALUE 'email';

-- AlterEnum
ALTER TYPE "DeliveryStatus" ADD VALUE 'skipped';

-- AlterTable
ALTER TABLE "Webhook" ADD COLUMN     "detectors" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "domains" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "hasAlerts" BOOLEAN NOT NULL DEFAULT true,
ADD COLUMN     "owners" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN     "catalogId" TEXT,
ADD COLUMN     "covers" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "recipient" TEXT,
ADD COLUMN     "sealedLink" TEXT,
ALTER COLUMN "webhookId" DROP NOT NULL;

-- AlterTable
ALTER TABLE "User" ADD COLUMN     "mutedMail" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "MailServer" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "settings" JSONB NOT NULL,
    "sealedPassword" TEXT,
    "consoleUrl" TEXT,
    "digest" JSONB,
    "nextDigestAt" TIMESTAMPTZ(3),

    CONSTRAINT "MailServer_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "OwnerMail" (
    "catalogId" TEXT NOT NULL,
    "domains" TEXT[],
    "excluded" TEXT[],

    CONSTRAINT "OwnerMail_pkey" PRIMARY KEY ("catalogId")
);

-- CreateIndex
CREATE INDEX "Delivery_recipient_catalogId_idx" ON "Delivery"("recipient", "catalogId");

-- AddForeignKey
ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "OwnerMail" ADD CONSTRAINT "OwnerMail_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- A program that was written for findings gets no new type of message until an admin asks for it.
UPDATE "Webhook" SET "hasAlerts" = false WHERE kind = 'webhook';
