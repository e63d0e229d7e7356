-- AlterTable
ALTER TABLE "Finding" ADD COLUMN     "wasAccepted" BOOLEAN NOT NULL DEFAULT false;
