import * as z from 'zod';
import { phrases } from './fields';

const propertyName = (name: string) => z.string().trim().min(1).max(200).default(name);
const reference = z.string().trim().min(1).max(2000);

const declaredLabel = z.strictObject({ model: reference, column: reference });
const declaredPair = z.strictObject({ offline: reference, online: reference });

export const mlPolicy = z
  .strictObject({
    labelProperty: propertyName('label_column').meta({
      title: "Property that names a model's label",
      description:
        'The custom property of a model that names the column it predicts, as a schemaField URN or as dataset.column.',
    }),
    labelTerms: phrases(['label']).meta({
      title: 'Tags and terms that mark a label',
      description:
        'These mark the column that a model predicts. The whole name must match, so "label" does not match Shipping Label.',
    }),
    sideProperty: propertyName('serving').meta({
      title: 'Property that marks a feature as training or serving',
      description: 'A custom property of the feature. Its value is one of the words below.',
    }),
    offlineWords: phrases(['offline']).meta({
      title: 'Words for the training side',
      description:
        'A feature is used for training if one of these is in the property above, in one of its tags, or in the name of its feature table.',
    }),
    onlineWords: phrases(['online']).meta({
      title: 'Words for the serving side',
      description: 'A feature is used for serving if one of these is in any of the same places.',
    }),
    restrictedLabels: phrases([]).meta({
      title: 'More restricted labels',
      description:
        'Labels to track in addition to PII and PHI, such as PCI. A deployed model that reads data with such a label must have the label too.',
    }),
    neutralTerms: phrases(['certified', 'deprecated', 'draft', 'confidential', 'internal', 'public']).meta({
      title: 'Glossary terms to ignore',
      description:
        'Replacing one of these terms with another on a column is not reported as a change of meaning.',
    }),
    /** The Models page edits these two. They outrank what the catalog says. */
    labels: z.array(declaredLabel).default([]),
    pairs: z.array(declaredPair).default([]),
  })
  .prefault({})
  .meta({ title: 'Machine learning' });

export type MlPolicy = z.output<typeof mlPolicy>;
